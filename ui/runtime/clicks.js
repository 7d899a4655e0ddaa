// What only the browser can do to make every click count once, for every button and link of every page.
// A click that could overtake an earlier edit is held. The server is asked a question, which it answers
// once it has made the edit, and the click is then made on the page as redrawn.
const BUTTONS = ":is(.stButton, .stFormSubmitButton, .stDownloadButton) button";
const LINKS = "[data-testid=stSidebarNavLink], [data-testid=stPageLink-NavLink]";
const CONTROLS = `${BUTTONS}, ${LINKS}`;
// Another of its kind takes the place of one that is clicked.
const REMOVERS = "[data-tag] button, .ll-cutoff button";
const FIELDS = "input:not([type=checkbox], [type=radio], [type=file], [role=combobox]), textarea";

const TICK_MS = 25;
const ASK_AGAIN_MS = 5000;
// A run that an edit starts is under way, or over, by then.
const UNDER_WAY_MS = 1500;

const isIdle = () => Boolean(document.querySelector("[data-test-script-state=notRunning]"));
const isDownload = (control) => Boolean(control.closest(".stDownloadButton"));
const keyOf = (node) => node.closest(".stElementContainer")?.className.match(/st-key-\S+/)?.[0];

function start() {
  const link = { data: {} };
  let held = []; // the clicks that wait, in order
  let question = null; // { id, at, after }: `after` counts the user's moves that it follows
  let [moves, answeredMoves] = [0, 0]; // all that the user does which might be an edit
  let typed = false;
  let editedAt = -Infinity; // the last move that was not a click on a button
  let last = null; // the last click made
  let idleTicks = 0;
  let timer;

  function mustWait(control) {
    if (typed || isUnanswered() || held.some((click) => !click.awaitsJob)) return true;
    if (moves === answeredMoves) return false;
    // The server orders a button's edit for itself, but never hears of a download, and a link drops the page.
    if (isDownload(control) || control.matches(LINKS)) return true;
    return editedAt > (question?.at ?? -Infinity) && (!isIdle() || performance.now() - editedAt < UNDER_WAY_MS);
  }

  function hold(control) {
    if (held.some((click) => click.control === control)) return;
    if (document.activeElement.matches(FIELDS)) document.activeElement.blur(); // which sends its text
    const [key, label, path] = [keyOf(control), control.textContent, location.pathname];
    held.push({ control, key, label, path, download: isDownload(control), refusals: link.data.refusals });
    watch();
  }

  function made(control) {
    if (isDownload(control)) return;
    moves++;
    last = { control, revision: link.data.revision, at: performance.now() };
  }

  // Streamlit sends a click only once, and loses it if another message arrives just as its run starts.
  function isUnanswered() {
    return last !== null && last.revision === link.data.revision && performance.now() - last.at < ASK_AGAIN_MS;
  }

  // A button's key names what it acts on, so one with another key is not what the user clicked.
  function redrawn({ control, key, label, download }) {
    if (control.isConnected && control.textContent === label) return control;
    const shown = [...document.querySelectorAll(CONTROLS)].filter((one) => one.checkVisibility());
    const alike = shown.filter((one) => one.textContent === label);
    return alike.find((one) => key && keyOf(one) === key) ?? (alike.length === 1 && (download || !key) ? alike[0] : null);
  }

  function release() {
    if (isUnanswered()) return;
    if (!question || question.after !== moves || (link.data.answered !== question.id && performance.now() - question.at > ASK_AGAIN_MS)) {
      question = { id: `${Date.now()} ${moves}`, at: performance.now(), after: moves };
      link.ask("question", question.id);
    }
    if (link.data.answered !== question.id) return void (idleTicks = 0);
    [typed, answeredMoves] = [false, moves];
    // Where the text was refused, the user must see why, and not act on what was there before.
    held = held.filter((click) => click.refusals === link.data.refusals && click.path === location.pathname);
    for (const click of held) {
      if (idleTicks < 2 && !click.control.matches(LINKS)) return;
      const control = redrawn(click);
      click.awaitsJob = (!control || control.disabled) && Boolean(document.querySelector(".ll-progress"));
      if (click.awaitsJob) continue;
      held = held.filter((other) => other !== click);
      if (!control) continue;
      made(control);
      return control.click();
    }
  }

  function watch() {
    idleTicks = 0;
    timer ??= setInterval(() => {
      idleTicks = isIdle() ? idleTicks + 1 : 0;
      if (held.length) release();
      else if (idleTicks > 2) timer = clearInterval(timer);
      document.body.toggleAttribute("data-click-held", held.length > 0);
    }, TICK_MS);
  }

  function listen(type, handle) {
    addEventListener(type, (event) => event.isTrusted && event.target.closest && handle(event, event.target.closest(CONTROLS)), true);
  }

  function swallow(event) {
    event.preventDefault();
    event.stopImmediatePropagation();
  }

  for (const type of ["input", "keydown", "pointerup", "click"]) {
    listen(type, ({ target }, control) => {
      if (control) return;
      [moves, editedAt] = [moves + 1, performance.now()];
      typed ||= type === "input" && target.matches(FIELDS);
    });
  }
  listen("pointerdown", (event, control) => {
    // The text may be just what it was waiting for, and a disabled button gets no click.
    if (control?.disabled && typed && !event.button) hold(control);
  });
  // The text is sent at the click, or its answer could move the button from under the pointer.
  listen("mousedown", (event, control) => control && typed && event.preventDefault());
  listen("keydown", (event, control) => control && event.repeat && event.key === "Enter" && swallow(event));
  listen("click", (event, control) => {
    // The second half of a double click, whatever has been drawn under the pointer since the first.
    if (event.detail > 1 && (control || event.target.closest(REMOVERS))) return swallow(event);
    if (!control || (control.matches(LINKS) && (event.ctrlKey || event.metaKey || event.shiftKey))) return;
    if (isUnanswered() && last.control === control) return swallow(event); // an impatient second click
    if (!mustWait(control)) return made(control);
    swallow(event);
    hold(control);
  });

  link.update = (data, ask) => {
    Object.assign(link, { data, ask });
    watch();
  };
  return link;
}

export default function ({ data, setStateValue }) {
  (window.logitlabClicks ??= start()).update(data, setStateValue);
}
