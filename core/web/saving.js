// Buttons for whatever the browser draws: charts as PNG or SVG, live tables as CSV, and any table as a copy.
// One small bar follows the pointer or the keyboard's focus, so it takes no room on any page.
const PICTURES = ".js-plotly-plot, .ll-live :is(svg[role=img], .stage, .card, .track, .ll-what-if)";
const TABLES = ".ll-live table, .ll-sheet table";
// A table of the page's own, with its title and its buttons.
const SHEETS = '[class*="st-key-ll-table-"]';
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
  add("rect", { width: "100%", height: "100%", fill: paper(node) });
  if (node.matches(".js-plotly-plot")) {
    const text = await Plotly.toImage(node, { format: "svg", width, height, imageDataOnly: true });
    drawing.append(new DOMParser().parseFromString(text, SVG_TYPE).documentElement);
  } else {
    const copy = standalone(node);
    for (const [name, value] of Object.entries(node.matches("svg") ? { width, height } : {})) copy.setAttribute(name, value);
    (node.matches("svg") ? drawing : add("foreignObject", { width, height })).append(copy);
  }
  drawing.setAttribute("width", width);
  drawing.setAttribute("height", Math.ceil(drawCaption(node, add, width, height)));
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

function textOf(part) {
  if (part.matches?.(".ll-stars, .ll-below")) return "";
  return part.matches?.("input") ? ` ${part.value}` : (part.nodeValue ?? [...part.childNodes].map(textOf).join(""));
}

// What a table shows, less a column of buttons. A card's matrices follow its rates.
function rowsOf(node) {
  const table = node.querySelector("table") ?? node;
  const read = (cell) => ({
    text: textOf(cell),
    stars: cell.querySelector(".ll-stars")?.textContent ?? "",
    below: cell.querySelector(".ll-below")?.textContent ?? "",
    isText: cell.matches("th, .ll-text"),
    exact: cell.dataset.exact,
    parts: JSON.parse(cell.dataset.parts ?? "[]"),
  });
  const rows = [...table.rows].map((row) => [...row.cells].slice(table.querySelector("td > button") ? 1 : 0).map(read));
  for (const name of node.querySelector("[data-cell]") ? ["tn", "fp", "fn", "tp"] : []) {
    const counts = [...node.querySelectorAll(`[data-cell=${name}]`)].map((cell) => ({ ...read(cell), text: cell.textContent.replaceAll(",", "") }));
    rows.push([{ text: name.toUpperCase(), stars: "", isText: true }, ...counts]);
  }
  return rows;
}

// A grid is drawn on a canvas, so its cells come beside it as JSON.
function copy(node) {
  const grid = node.querySelector("[data-grid]");
  const note = node.querySelector(".ll-note")?.textContent ?? "";
  if (!grid) return copyTable(spreadOut(rowsOf(node)), (node.querySelector("table") ?? node).getAttribute("aria-label") ?? "", note);
  const cell = (value) => (typeof value === "number" ? { text: String(value), plain: String(value), value, format: "General" } : { text: typed(String(value ?? "")) });
  return copyTable(JSON.parse(grid.dataset.grid).map((row) => row.map(cell)), "", note);
}

// As Python's `csv_bytes`: Excel opens it as UTF-8, and no text can run as a formula.
function csvOf(node) {
  const rows = rowsOf(node).map((row) => row.map(({ text }) => text));
  const field = (text) => {
    const plain = text.replace(/^−(?=\d)/, "-");
    return `"${(/^\s*[=+\-@]/.test(plain) && !/^[-+][\d.,]+%?$/.test(plain) ? `'${plain}` : plain).replaceAll('"', '""')}"`;
  };
  return `\ufeff${rows.map((row) => row.map(field).join(",")).join("\r\n")}\r\n`;
}

const isTable = (node) => node.matches(`table, .card:has(table), ${SHEETS}`);

const KINDS = {
  PNG: { suits: (node) => node.matches(PICTURES), make: pngOf, type: "image/png" },
  SVG: { suits: (node) => node.matches(".js-plotly-plot, svg"), make: pictureOf, type: SVG_TYPE },
  CSV: { suits: (node) => node.closest(".ll-live") && isTable(node), make: csvOf, type: "text/csv" },
};

const bar = Object.assign(document.createElement("div"), { className: "ll-saving", hidden: true });
let subject;
for (const [label, { make, type }] of Object.entries(KINDS)) {
  const button = bar.appendChild(Object.assign(document.createElement("button"), { type: "button", textContent: label }));
  button.dataset.key = label[0];
  button.title = `Download as ${label} (Alt+${label[0]})`;
  button.onclick = async () => {
    const node = subject;
    save(await make(node), type, `${fileStem(node)}.${label.toLowerCase()}`);
  };
}

const copyButton = bar.appendChild(Object.assign(document.createElement("button"), { type: "button", className: "ll-copy" }));
copyButton.dataset.key = "T";
copyButton.title = "Copy the table, for Word or Excel (Alt+T)";
copyButton.onclick = () => (copyButton.textContent = copy(subject) ? "Copied" : "Not copied");

function follow({ target, buttons }) {
  if (bar.contains(target) || buttons) return;
  const before = subject;
  subject = target.closest?.(`.ll-live :is(.card, .track), ${SHEETS}`) ?? target.closest?.(`${PICTURES}, ${TABLES}`);
  bar.hidden = !subject;
  if (!subject) return;
  Object.values(KINDS).forEach(({ suits }, at) => (bar.children[at].hidden = !suits(subject)));
  copyButton.hidden = !isTable(subject);
  if (subject !== before) copyButton.textContent = "Copy";
  // Beside the buttons that a table already has.
  const beside = subject.querySelector("[data-testid=stDownloadButton], [data-testid=stElementToolbarButtonContainer]")?.getBoundingClientRect();
  const box = subject.getBoundingClientRect();
  const [right, top] = beside ? [beside.left - 6, beside.top + beside.height / 2 - 11] : [box.right, box.top - 20];
  bar.style.cssText = `right:${Math.max(document.documentElement.clientWidth - right, 0)}px;top:${Math.max(top, 0)}px`;
}

document.body.append(bar);
for (const event of ["pointerover", "pointerup", "focusin"]) document.addEventListener(event, follow);
document.addEventListener("scroll", () => subject?.isConnected && follow({ target: subject }), true);
document.addEventListener("keydown", (event) => {
  const button = [...bar.children].find((one) => event.code === `Key${one.dataset.key}` && !one.hidden);
  if (!event.altKey || event.ctrlKey || bar.hidden || !button) return;
  event.preventDefault();
  button.click();
});
