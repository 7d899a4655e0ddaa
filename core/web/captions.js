// What a downloaded picture carries beneath it, since it leaves the page behind: its legend and its rows.
// A legend's entry is { text, colour }, and for a line also { dash, thickness }.
const CAPTION = { font: "12px Arial, sans-serif", margin: 10, line: 17, swatch: 28, gap: 16 };
const DASHES = { dot: "2 4", dash: "7 4", longdash: "12 4", dashdot: "7 3 2 3" };

const unique = (entries, by) => entries.filter((entry, at) => entries.findIndex((other) => other[by] === entry[by]) === at);

// Every named trace, unless Plotly draws the whole legend itself.
function chartLegend(node) {
  if (node.querySelector(".legend") && !Number(node.querySelector(".legend .scrollbar")?.getAttribute("height"))) return [];
  const entries = node._fullData.flatMap(({ index, mode, line, marker }) => {
    const text = new DOMParser().parseFromString(node.data[index].name ?? "", "text/html").body.textContent;
    const isLine = mode?.includes("lines");
    const colour = (isLine ? line : marker)?.color;
    if (!text || typeof colour !== "string") return [];
    return { text, colour, ...(isLine && { dash: DASHES[line.dash] ?? "", thickness: line.width }) };
  });
  return unique(entries, "text");
}

function coloursIn(nodes) {
  const styles = [...nodes].map((node) => getComputedStyle(node));
  return new Set(styles.flatMap(({ stroke, fill, backgroundColor }) => [stroke, fill, backgroundColor]));
}

// The labelled dots around a live picture whose colours it uses and does not explain itself.
// Where those would not do, its script gives the node a `legend` of [colour, text, dashes].
function liveLegend(node) {
  if (node.legend) {
    return node.legend.map(([colour, text, dash]) => {
      const probe = node.parentElement.appendChild(Object.assign(document.createElement("i"), { style: `color:${colour}` }));
      const entry = { text, colour: getComputedStyle(probe).color, ...(dash !== undefined && { dash, thickness: 2 }) };
      probe.remove();
      return entry;
    });
  }
  const [used, explained] = ["*", ".ll-dot, .readout svg *"].map((parts) => coloursIn(node.querySelectorAll(parts)));
  const entries = [...node.closest(".ll-live").querySelectorAll(".ll-dot")].map((dot) => ({
    text: dot.nextSibling?.textContent,
    colour: getComputedStyle(dot).backgroundColor,
  }));
  return unique(entries, "colour").filter(({ text, colour }) => text && used.has(colour) && !explained.has(colour));
}

// The host names the rows. A live picture's script may add to that with `footnote(picture)` on the root.
function captionOf(node) {
  if (node.matches(".js-plotly-plot")) return { legend: chartLegend(node), text: node._context.toImageButtonOptions.caption };
  const root = node.closest(".ll-live");
  const name = (node.matches("svg") ? node : node.querySelector("svg[role=img]"))?.getAttribute("aria-label");
  return { legend: liveLegend(node), text: [name && `${name}.`, root.dataset.rows, root.footnote?.(node)].filter(Boolean).join(" ") };
}

function wrapped(text, room, widthOf) {
  const lines = [""];
  for (const piece of text.split(/(?<= )/).flatMap((word) => (widthOf(word) > room ? [...word] : word))) {
    if (widthOf(lines.at(-1) + piece.trimEnd()) > room) lines.push("");
    lines[lines.length - 1] += piece;
  }
  return lines;
}

// Draws with `add(tag, attributes)` from `top` down, and gives the height of the whole.
function drawCaption(node, add, width, top) {
  const { font, margin, line, swatch, gap } = CAPTION;
  const { legend, text } = captionOf(node);
  const ruler = Object.assign(new OffscreenCanvas(1, 1).getContext("2d"), { font });
  const widthOf = (words) => ruler.measureText(words).width;
  let [x, y] = [margin, top + line];
  const write = (words, room, left, kind) =>
    wrapped(words, room, widthOf).forEach((part, at) => {
      y += at && line;
      add("text", { class: kind, x: left, y, fill: getComputedStyle(node).color, style: `font:${font}` }).textContent = part;
    });
  for (const { text, colour, dash, thickness } of legend) {
    if (x > margin && x + swatch + widthOf(text) > width - margin) [x, y] = [margin, y + line];
    if (thickness) add("path", { d: `M${x} ${y - 4}h${swatch - 6}`, stroke: colour, "stroke-width": thickness, "stroke-dasharray": dash });
    else add("circle", { cx: x + swatch - 11, cy: y - 4, r: 5, fill: colour });
    write(text, width - 2 * margin - swatch, x + swatch, "ll-key");
    x += swatch + widthOf(text) + gap;
  }
  if (legend.length) y += line + 3;
  write(text, width - 2 * margin, margin, "ll-caption");
  return y + margin;
}
