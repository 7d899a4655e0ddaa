// What every live picture shares. A picture's script defines
//   function mount(root, send) -> { update(data) }
// `send(message)` reports to whoever hosts it; on a page with no server it is null.

const SVG_NAMESPACE = "http://www.w3.org/2000/svg";

function furnish(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node[name] = value;
    else if (value !== undefined && value !== false) node.setAttribute(name, value);
  }
  // Strings become text nodes, so a user's text can never be markup.
  node.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return node;
}

function html(tag, attributes = {}, ...children) {
  return furnish(document.createElement(tag), attributes, children);
}

function svg(tag, attributes = {}, ...children) {
  return furnish(document.createElementNS(SVG_NAMESPACE, tag), attributes, children);
}

// For a node that holds only text. Replacing the text's own node would have the host's selectors matched again.
function setText(node, text) {
  if (!node.firstChild) node.append(text);
  else if (node.firstChild.data !== text) node.firstChild.data = text;
}

function helped(text, help) {
  return html("span", { class: "ll-help", tabindex: 0, "data-help": help }, text);
}

function dot(colour) {
  return html("span", { class: "ll-dot", style: `background:${colour}` });
}

function pathThrough(xs, ys, toX, toY) {
  return xs.map((x, at) => `${at ? "L" : "M"}${toX(x).toFixed(1)} ${toY(ys[at]).toFixed(1)}`).join("");
}

// Whole unless sampling weights make a small one fractional.
function formatCount(count) {
  return Number.isInteger(count) || count >= 1000 ? String(Math.round(count)) : count.toFixed(1);
}

// One that was worked out, as from points, has digits without end. Near 1 it must not read as 1.
function formatCutoff(cutoff) {
  return String(String(cutoff).length > 14 ? Number(cutoff.toPrecision(cutoff > 0.99999 ? 12 : 6)) : cutoff);
}

// Undefined shows as a dash, and only 0 and 1 show as 0% and 100%.
function formatShare(share) {
  if (Number.isNaN(share)) return "–";
  if (share > 0 && share < 0.0005) return "<0.1%";
  if (share < 1 && share >= 0.9995) return ">99.9%";
  return `${(100 * share).toFixed(1)}%`;
}

// Keeps a picture's state in step with a slow host. Messages are numbered and the host echoes the
// last it saw as `data.seen`, so an answer to an old message never undoes a newer move.
function conversation(send) {
  let sent = 0;
  return {
    tell(message) {
      if (send) send({ ...message, id: ++sent });
    },
    isCurrent(data) {
      sent = Math.max(sent, data.seen ?? 0);
      return (data.seen ?? 0) === sent;
    },
  };
}
