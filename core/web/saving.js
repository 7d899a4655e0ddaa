// Download buttons for whatever the browser draws: charts as PNG or SVG, live tables as CSV.
// One small bar follows the pointer or the keyboard's focus, so it takes no room on any page.
const PICTURES = ".js-plotly-plot, .ll-live :is(svg[role=img], .stage, .card, .track, .ll-what-if)";
const TABLES = ".ll-live table";
const SVG_TYPE = "image/svg+xml";

function save(content, type, name) {
  const url = URL.createObjectURL(new Blob([content], { type }));
  Object.assign(document.createElement("a"), { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60000);
}

function fileStem(node) {
  const named = node.matches("[aria-label]") ? node : node.querySelector("[role][aria-label], [type=range]");
  const name = node._context?.toImageButtonOptions.filename ?? named?.getAttribute("aria-label") ?? "";
  return name.toLowerCase().match(/[\p{L}\p{N}]+/gu)?.join("-") ?? "logitlab";
}

// Charts are transparent, and a dark theme's text would vanish on white.
function paper(node) {
  if (!node) return "white";
  const colour = getComputedStyle(node).backgroundColor;
  return /^rgb\(/.test(colour) ? colour : paper(node.parentElement);
}

// A copy that needs no style sheet, with each control showing its present value.
function standalone(node) {
  const copy = node.cloneNode(true);
  const twins = [copy, ...copy.querySelectorAll("*")];
  [node, ...node.querySelectorAll("*")].forEach((part, at) => {
    const style = getComputedStyle(part);
    for (const name of style) twins[at].style.setProperty(name, style.getPropertyValue(name));
    // An image cannot load the page's font, and Arial is wider.
    twins[at].style.fontFamily = "Arial, sans-serif";
    twins[at].style.fontSize = `${0.87 * parseFloat(style.fontSize)}px`;
    if (part.matches("input")) twins[at].setAttribute("value", part.value);
    if (part.selected) twins[at].setAttribute("selected", "");
  });
  copy.style.margin = 0;
  return copy;
}

async function pictureOf(node) {
  const { width, height } = node.getBoundingClientRect();
  const drawing = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  const add = (tag, attributes) => {
    const part = drawing.appendChild(document.createElementNS(drawing.namespaceURI, tag));
    for (const [name, value] of Object.entries(attributes)) part.setAttribute(name, value);
    return part;
  };
  for (const [name, value] of Object.entries({ width, height })) drawing.setAttribute(name, value);
  add("rect", { width, height, fill: paper(node) });
  if (node.matches(".js-plotly-plot")) {
    const text = await Plotly.toImage(node, { format: "svg", width, height, imageDataOnly: true });
    drawing.append(new DOMParser().parseFromString(text, SVG_TYPE).documentElement);
  } else {
    (node.matches("svg") ? drawing : add("foreignObject", { width, height })).append(standalone(node));
  }
  // XML has no way to write a control character.
  return new XMLSerializer().serializeToString(drawing).replace(/[\0-\x08\x0b\x0c\x0e-\x1f]/g, "\ufffd");
}

async function pngOf(node) {
  const image = Object.assign(new Image(), { src: `data:${SVG_TYPE},${encodeURIComponent(await pictureOf(node))}` });
  await image.decode();
  const canvas = new OffscreenCanvas(3 * image.width, 3 * image.height);
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}

// As Python's `csv_bytes`: Excel opens it as UTF-8, and no text can run as a formula.
function csvOf(node) {
  const read = (part) => (part.matches?.("input") ? ` ${part.value}` : (part.nodeValue ?? [...part.childNodes].map(read).join("")));
  const table = node.querySelector("table") ?? node;
  const rows = [...table.rows].map((row) => [...row.cells].slice(table.querySelector("td > button") ? 1 : 0).map(read));
  for (const name of node.querySelector("[data-cell]") ? ["tn", "fp", "fn", "tp"] : []) {
    rows.push([name.toUpperCase(), ...[...node.querySelectorAll(`[data-cell=${name}]`)].map(read)]);
  }
  const field = (text) => {
    const plain = text.replace(/^−(?=\d)/, "-");
    return `"${(/^\s*[=+\-@]/.test(plain) && !/^[-+][\d.,]+%?$/.test(plain) ? `'${plain}` : plain).replaceAll('"', '""')}"`;
  };
  return `\ufeff${rows.map((row) => row.map(field).join(",")).join("\r\n")}\r\n`;
}

const KINDS = {
  PNG: { suits: (node) => node.matches(PICTURES), make: pngOf, type: "image/png" },
  SVG: { suits: (node) => node.matches(".js-plotly-plot, svg"), make: pictureOf, type: SVG_TYPE },
  CSV: { suits: (node) => node.matches("table, .card"), make: csvOf, type: "text/csv" },
};

const bar = Object.assign(document.createElement("div"), { className: "ll-saving", hidden: true });
let subject;
for (const [label, { make, type }] of Object.entries(KINDS)) {
  const button = bar.appendChild(Object.assign(document.createElement("button"), { type: "button", textContent: label }));
  button.title = `Download as ${label} (Alt+${label[0]})`;
  button.onclick = async () => {
    const node = subject;
    save(await make(node), type, `${fileStem(node)}.${label.toLowerCase()}`);
  };
}

function follow({ target, buttons }) {
  if (bar.contains(target) || buttons) return;
  subject = target.closest?.(".ll-live :is(.card, .track)") ?? target.closest?.(`${PICTURES}, ${TABLES}`);
  bar.hidden = !subject;
  if (!subject) return;
  Object.values(KINDS).forEach(({ suits }, at) => (bar.children[at].hidden = !suits(subject)));
  const { right, top } = subject.getBoundingClientRect();
  bar.style.cssText = `right:${document.documentElement.clientWidth - right}px;top:${Math.max(top - 20, 0)}px`;
}

document.body.append(bar);
for (const event of ["pointerover", "focusin"]) document.addEventListener(event, follow);
document.addEventListener("scroll", () => subject?.isConnected && follow({ target: subject }), true);
document.addEventListener("keydown", (event) => {
  const button = [...bar.children].find((one) => event.code === `Key${one.textContent[0]}` && !one.hidden);
  if (!event.altKey || event.ctrlKey || bar.hidden || !button) return;
  event.preventDefault();
  button.click();
});
