// Keeps the keyboard's place. Streamlit replaces a control whose value the server changes, and drops or disables
// one that has done its work. Either would leave the focus nowhere. It shares clicks.js's scope.
const FOCUS_CHECK_MS = 40;
// A control that has no successor by then, on an idle page, has none.
const GIVE_UP_MS = 300;

const nameOf = (node) => node.getAttribute("aria-label") ?? node.textContent;
const pageShown = () => `${location.pathname} ${document.querySelector("h1")?.textContent}`;
const isEnabled = (node) => !node.disabled && (node.tabIndex >= 0 || node.hasAttribute("tabindex"));
const takesFocus = (node) => node.isConnected && isEnabled(node) && node.checkVisibility();

function placeOf(node) {
  const trail = []; // each ancestor, the nearest first, with the place of the child that led to it
  for (let child = node; child.parentElement; child = child.parentElement) {
    trail.push([child.parentElement, [...child.parentElement.children].indexOf(child)]);
  }
  return { node, trail, name: nameOf(node), key: keyOf(node), page: pageShown() };
}

// A button with another key acts on something else, and a second Enter must not reach it.
function successor({ node, name, key }) {
  if (takesFocus(node)) return node;
  const alike = [...document.querySelectorAll(node.localName)].filter((one) => nameOf(one) === name && takesFocus(one));
  return alike.find((one) => key && keyOf(one) === key) ?? alike.find((one) => !one.closest(".stButton"));
}

// What now stands where the control was. It does nothing itself, and Tab goes on from it.
function standIn({ trail }) {
  const [parent, at] = trail.find(([one]) => one.isConnected && one.checkVisibility() && !one.closest("button"));
  const child = parent.children[at];
  const node = child?.checkVisibility() && child.tabIndex < 0 ? child : parent;
  if (!node.hasAttribute("tabindex")) {
    node.tabIndex = -1;
    node.addEventListener("blur", () => node.removeAttribute("tabindex"), { once: true });
  }
  return node;
}

function keepFocus() {
  let place = null;
  let busyAt = 0;
  addEventListener("pointerdown", () => (place = null), true);
  addEventListener("focusin", ({ target }) => {
    place = target.matches(":is(.stMain, .stSidebar) :focus-visible") ? placeOf(target) : null;
  });
  // A tab is disabled for a moment while its contents are on their way.
  addEventListener("focusout", () => place && (place.dropped = !takesFocus(place.node)));
  return setInterval(() => {
    if (!place) return;
    if (document.activeElement !== document.body || (takesFocus(place.node) && !place.dropped)) return void (busyAt = performance.now());
    if (!isIdle()) busyAt = performance.now();
    const waited = performance.now() - busyAt > GIVE_UP_MS;
    const next = place.page === pageShown() ? (successor(place) ?? (waited && standIn(place))) : document.querySelector(".stMain");
    if (!next) return;
    place = null;
    next.focus({ preventScroll: true });
  }, FOCUS_CHECK_MS);
}

window.logitlabFocus ??= keepFocus();
