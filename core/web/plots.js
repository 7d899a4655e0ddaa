// The two pictures that follow the cutoff: scores by class, and the ROC curves.

// Non-events and events in equal stretches of the slider. Scores beyond 0 and 1 fall into the end bins.
function binnedScores(rows, scale) {
  return [[rows.fp, rows.nonEvents], [rows.tp, rows.events]].map(([flagged, total]) => {
    const above = (edge) => (edge === rows.bins ? 0 : edge ? flagged[scale.steps[(edge * scale.last) / rows.bins]] : total);
    return Array.from({ length: rows.bins }, (_, at) => above(at) - above(at + 1));
  });
}

// Events stand above the axis and non-events hang below it. They share a scale, unless one class
// is so rare that it would vanish. `flags` gives each step in a lone predictor's units.
function scoreHistogram(rows, scale, { flags, classes, help }) {
  const histogram = binnedScores(rows, scale);
  const peaks = histogram.map((counts) => Math.max(...counts) || 1);
  const shared = Math.max(...peaks) < 5 * Math.min(...peaks);
  const bars = (counts, direction, kind) => {
    const tallest = Math.max(...(shared ? peaks : counts)) || 1;
    const width = 1000 / counts.length;
    const outline = counts.map((count, at) => {
      const height = count && Math.max(2, (80 * count) / tallest);
      return count ? `M${at * width + 1} ${100 + direction}h${width - 2}v${direction * height}h${2 - width}z` : "";
    });
    return svg("path", { class: kind, d: outline.join("") });
  };
  const layer = (kind) =>
    svg(
      "svg",
      { class: kind, viewBox: "0 0 1000 200", preserveAspectRatio: "none", "aria-hidden": true },
      bars(histogram[1], -1, "event"),
      bars(histogram[0], 1, "non-event"),
    );
  const corners = Object.fromEntries(["fn", "tp", "tn", "fp"].map((name) => [name, html("span", { class: `corner ${name}` })]));
  const units = flags && html("span", { class: "units" });
  const [flagged, shade, line] = [layer("flagged"), html("i", { class: "shade" }), html("i", { class: "line" })];
  const node = html("div", { class: "histogram" }, shade, layer("all"), flagged, Object.values(corners), line, units);
  return {
    node,
    show(step, place) {
      const left = `${100 * place}%`;
      shade.style.left = line.style.left = left;
      flagged.style.clipPath = `inset(0 0 0 ${left})`;
      if (units) Object.assign(units.style, { left, translate: `-${left}` });
      if (units) setText(units, `Predicts “${classes[1]}” for ${flags[step]}`);
      const counts = countsAt(rows, step);
      for (const [name, corner] of Object.entries(corners)) {
        const words = help[name][0].toLowerCase();
        setText(corner, `${groupedCount(counts[name])} ${counts[name] === 1 ? words.slice(0, -1) : words}`);
      }
    },
  };
}

// `chosen` is the set of rows in focus; the other sets are drawn faintly.
function rocPlot(data, chosen) {
  const [left, top, side] = [40, 6, 214];
  const toX = (share) => left + side * share;
  const toY = (share) => top + side * (1 - share);
  const curves = data.models
    .flatMap((model) => model.rows.map((rows, at) => ({ rows, colour: model.colour, kind: at === chosen ? "chosen" : "other" })))
    .filter(({ rows }) => rows.events && rows.nonEvents)
    .reverse();
  const dots = curves.map(({ colour, kind }) => svg("circle", { class: kind, r: kind === "chosen" ? 5.5 : 3, fill: colour }));
  const node = svg(
    "svg",
    { class: "roc", viewBox: "0 0 262 256", role: "img", tabindex: 0, "aria-label": "ROC curves" },
    [0, 0.25, 0.5, 0.75, 1].map((tick) => svg("path", { class: "grid", d: `M${toX(tick)} ${top}v${side}M${left} ${toY(tick)}h${side}` })),
    [0, 0.5, 1].map((tick) => [
      svg("text", { x: toX(tick), y: toY(0) + 14, "text-anchor": "middle" }, String(tick)),
      svg("text", { x: left - 6, y: toY(tick) + 4, "text-anchor": "end" }, String(tick)),
    ]),
    svg("text", { x: toX(0.5), y: 251, "text-anchor": "middle" }, "1 − specificity"),
    svg("text", { transform: `translate(10 ${toY(0.5)}) rotate(-90)`, "text-anchor": "middle" }, "Sensitivity"),
    svg("path", { class: "chance", d: `M${toX(0)} ${toY(0)}L${toX(1)} ${toY(1)}` }),
    curves.map(({ rows, colour, kind }) => svg("path", { class: `curve ${kind}`, stroke: colour, d: pathThrough(...rows.roc, toX, toY) })),
    data.models[0].rows.map((rows, at, all) => {
      const y = toY(0) - 12 - 15 * (all.length - 1 - at);
      return [
        svg("text", { x: toX(1) - 30, y: y + 4, "text-anchor": "end" }, rows.label),
        svg("path", { class: `curve ${at === chosen ? "chosen" : "other"}`, stroke: "currentColor", d: `M${toX(1) - 25} ${y}h18` }),
      ];
    }),
    svg("g", { class: "dots" }, dots),
  );
  return {
    node,
    show(step) {
      curves.forEach(({ rows }, at) => {
        dots[at].setAttribute("cx", toX(rows.fp[step] / rows.nonEvents));
        dots[at].setAttribute("cy", toY(rows.tp[step] / rows.events));
      });
    },
  };
}
