// Holds the browser's token and the tab's bookmark, and tells them to a session that does not know them.
const TOKEN = "logitlab token";
const BOOKMARK = "logitlab bookmark";
const link = (window.logitlabLink ??= {});

// Not a secret: it only tells the server that work is coming, so that no empty page flashes first.
function hint(name, on) {
  document.cookie = `${name}=1; path=/; SameSite=Lax; max-age=${on ? 400 * 86400 : 0}`;
}

function token() {
  if (!/^[0-9a-f]{64}$/.test(localStorage.getItem(TOKEN))) {
    const bytes = crypto.getRandomValues(new Uint8Array(32));
    localStorage.setItem(TOKEN, Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join(""));
  }
  return localStorage.getItem(TOKEN);
}

function store(data) {
  if (data.forget && link.forgotten !== data.forget) {
    link.forgotten = data.forget;
    localStorage.removeItem(TOKEN);
    sessionStorage.removeItem(BOOKMARK);
    hint(data.cookie, false);
  }
  if (data.bookmark) {
    sessionStorage.setItem(BOOKMARK, data.bookmark);
    hint(data.cookie, true);
  }
  return { token: token(), bookmark: sessionStorage.getItem(BOOKMARK) };
}

// Streamlit leaves the old page showing after a restart, and the first click on it would be lost.
function onReconnecting(act) {
  const attribute = "data-test-connection-state";
  const observer = new MutationObserver(([{ target }]) => target.getAttribute(attribute) === "CONNECTED" && act());
  observer.observe(document.body, { subtree: true, attributeFilter: [attribute] });
  return observer;
}

export default function ({ data, setTriggerValue }) {
  let hello = { token: null, bookmark: null };
  try {
    hello = store(data);
  } catch {
    // Storage is blocked. The app works without it, and the Data page says that nothing is saved.
  }
  clearInterval(link.retry);
  link.greet = () => setTriggerValue("hello", hello);
  if (!data.known) {
    link.retry = setInterval(link.greet, 3000);
    link.greet();
  }
  link.observer ??= onReconnecting(() => link.greet());
  // Another tab has finished and forgotten, so this one must stop showing the work too.
  link.listener ??= (event) => event.key === TOKEN && event.oldValue && location.reload();
  addEventListener("storage", link.listener);
}
