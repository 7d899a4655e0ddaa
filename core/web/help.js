// Shows a term's glossary entry on hover and on keyboard focus, until Escape.
// It is one box outside the page's flow, so that no scrolling table can clip it.
const tip = Object.assign(document.createElement("div"), { id: "ll-tip", role: "tooltip", hidden: true });
let explained = null;

function explain(term) {
  explained?.removeAttribute("aria-describedby");
  explained = term?.isConnected ? term : null;
  tip.hidden = !explained;
  if (!explained) return;
  term.setAttribute("aria-describedby", tip.id);
  tip.textContent = term.dataset.help;
  Object.assign(tip.style, { left: 0, fontFamily: getComputedStyle(term).fontFamily });
  const [{ left, top, bottom }, { width, height }] = [term.getBoundingClientRect(), tip.getBoundingClientRect()];
  const { clientWidth } = document.documentElement;
  tip.style.left = `${Math.max(Math.min(left, clientWidth - width - 4), 0)}px`;
  tip.style.top = `${bottom + height + 8 > innerHeight ? top - height - 4 : bottom + 4}px`;
}

document.body.append(tip);
for (const type of ["pointerover", "focusin"]) document.addEventListener(type, ({ target }) => explain(target.closest?.(".ll-help")));
for (const type of ["pointerout", "focusout"]) document.addEventListener(type, ({ target }) => target === explained && explain(null));
document.addEventListener("scroll", () => explained && explain(explained), true);
document.addEventListener("keydown", ({ key }) => key === "Escape" && explain(null));
