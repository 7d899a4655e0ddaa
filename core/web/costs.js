// Below the matrices: cost, and each rate, against the cutoff. Both share the slider's scale.

const TRACK = { width: 480, height: 196, left: 50, right: 14, top: 10, bottom: 24 };
const RATE_LINES = {
  sensitivity: ["var(--ll-event)", ""],
  specificity: ["var(--ll-non-event)", ""],
  accuracy: ["currentColor", ""],
  precision: ["var(--ll-event)", "6 4"],
  npv: ["var(--ll-non-event)", "6 4"],
  f1: ["currentColor", "1 4"],
};

// Made once, since `toLocaleString` builds a formatter on every call.
const FOUR_DIGITS = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 4 });

function formatAmount(amount) {
  if (Number.isNaN(amount)) return "–";
  const size = Math.abs(amount);
  return (amount < 0 ? "−" : "") + (size >= 1e4 ? groupedCount(Math.round(size)) : FOUR_DIGITS.format(size));
}

function strokeOf({ colour, dash = "", width = 2 }) {
  return { fill: "none", stroke: colour, "stroke-width": width, "stroke-dasharray": dash, "stroke-linecap": "round", "stroke-linejoin": "round" };
}

// A narrow screen has room for only every other one of many ticks.
function tickClass(scale, at) {
  return scale.ticks.length > 5 && at % 2 ? "minor" : undefined;
}

// A line is { colour, dash, width, value(step) }; one with a `label` and `text(step)` is also read out.
function trackPlot(description, scale, lines, yTicks, formatTick, logarithmic = false) {
  const { width, height, left, right, top, bottom } = TRACK;
  const [floor, ceiling] = [yTicks[0], yTicks.at(-1)];
  const rise = (value) => (logarithmic ? Math.log(Math.max(value / floor, 1)) / Math.log(ceiling / floor) : (value - floor) / (ceiling - floor));
  const toX = (place) => left + (width - left - right) * place;
  const toY = (value) => top + (height - top - bottom) * (1 - rise(value));
  const path = (line) => {
    const points = scale.steps.map((step, at) => [at / scale.last, line.value(step)]).filter(([, value]) => !Number.isNaN(value));
    return svg("path", { ...strokeOf(line), d: pathThrough(points.map(([x]) => x), points.map(([, y]) => y), toX, toY) });
  };
  const marker = svg("path", { class: "marker", d: `M0 ${top}V${toY(floor)}` });
  const read = lines.filter((line) => line.label).map((line) => ({ line, point: svg("circle", { r: 4, fill: line.colour }), value: html("b") }));
  const picture = svg(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, role: "img", tabindex: 0, "aria-label": description },
    svg("svg", { width, height: toY(floor) + 3 }, [...lines].reverse().map(path)),
    yTicks.map((tick) => [
      svg("path", { class: "grid", d: `M${left} ${toY(tick)}H${toX(1)}` }),
      svg("text", { x: left - 6, y: toY(tick) + 4, "text-anchor": "end" }, formatTick(tick)),
    ]),
    scale.ticks.map(([place, label], at) => svg("text", { class: tickClass(scale, at), x: toX(place), y: height - 4, "text-anchor": "middle" }, label)),
    logarithmic && svg("text", { x: toX(1), y: top + 16, "text-anchor": "end" }, "log scale"),
    marker,
    read.map(({ point }) => point),
  );
  const swatch = (line) => svg("svg", { width: 20, height: 8, "aria-hidden": true }, svg("path", { ...strokeOf(line), d: "M1 4h18" }));
  return {
    nodes: [picture, html("div", { class: "readout" }, read.map(({ line, value }) => html("span", {}, swatch(line), line.label, html("div", {}, value))))],
    show(step, place) {
      marker.setAttribute("transform", `translate(${toX(place)})`);
      for (const { line, point, value } of read) {
        const found = line.value(step);
        point.setAttribute("transform", Number.isNaN(found) ? "scale(0)" : `translate(${toX(place)} ${toY(Math.max(Math.min(found, ceiling), floor))})`);
        setText(value, line.text(step));
      }
    },
  };
}

// Where along the scale the pointer is, in a box that holds a track plot.
function placeInTrack(box, event) {
  const { x, width } = box.getBoundingClientRect();
  return (((event.clientX - x) / width) * TRACK.width - TRACK.left) / (TRACK.width - TRACK.left - TRACK.right);
}

function roundTicks(most) {
  const power = 10 ** Math.floor(Math.log10(most / 4));
  const gap = power * [1, 2, 2.5, 5, 10].find((factor) => 4 * factor * power >= most);
  return Array.from({ length: Math.ceil(most / gap - 1e-9) + 1 }, (_, at) => at * gap);
}

// Powers of ten around the two, at most six of them.
function powerTicks(least, most) {
  const [low, high] = [Math.floor(Math.log10(least)), Math.ceil(Math.log10(most))];
  const gap = Math.ceil((high - low) / 5);
  const count = Math.ceil((high - low) / gap);
  return Array.from({ length: count + 1 }, (_, at) => 10 ** (high - gap * (count - at)));
}

function compactAmount(tick) {
  const notation = tick && Math.abs(tick) < 0.001 ? "scientific" : "compact";
  return tick.toLocaleString("en-US", { notation, maximumSignificantDigits: 3 }).replace("E", "e").replace(/^-/, "−");
}

// Drawn per case, so that sets of rows of different sizes can be compared. The leading model's come first.
function totalLines(data, chosen, total) {
  const perCase = (rows) => (step) => total(rows, step) / (rows.events + rows.nonEvents);
  const [lead, ...others] = data.models;
  return [
    ...lead.rows.map((rows, at) => ({
      colour: lead.colour,
      ...(at === chosen ? { width: 2.4 } : { width: 1.5, dash: "1 4" }),
      value: perCase(rows),
      label: `${rows.label} total`,
      text: (step) => formatAmount(total(rows, step)),
    })),
    ...others.map((model) => ({ colour: model.colour, width: 1, value: perCase(model.rows[chosen]) })),
  ];
}

function costPlot(data, chosen, scale, settings) {
  const lines = totalLines(data, chosen, (rows, step) => {
    const { fp, fn } = realCountsAt(rows, step);
    return settings.cost_fp * fp + settings.cost_fn * fn;
  });
  // With uneven costs one end would flatten the valley, so the axis stops a little above the cheaper end.
  const costs = scale.steps.map(lines[chosen].value).filter((cost) => !Number.isNaN(cost));
  const most = Math.min(Math.max(...costs, 0), 3 * Math.min(costs[0], costs.at(-1)) || Infinity) || 1;
  const even = roundTicks(most);
  // Where that would hide much of the curve, as at a rare event, only a log scale holds both valley and ends.
  const logarithmic = costs.filter((cost) => cost > even.at(-1)).length > costs.length / 4;
  const ticks = logarithmic ? powerTicks(Math.min(most, ...costs.filter(Boolean)), Math.max(...costs)) : even;
  return trackPlot("Cost per case along the slider", scale, lines, ticks, compactAmount, logarithmic);
}

function ratesPlot(data, rows, scale) {
  const lines = Object.entries(RATE_LINES).map(([key, [colour, dash]]) => {
    const value = (step) => RATES[key](realCountsAt(rows, step));
    return { colour, dash, width: colour === "currentColor" ? 1.3 : 2, value, label: data.help[key][0], text: (step) => formatShare(value(step)) };
  });
  return trackPlot("Each rate along the slider", scale, lines, [0, 0.25, 0.5, 0.75, 1], (tick) => `${100 * tick}%`);
}

// As Python's `frequency_sentence`.
function frequencySentence(rows, step, [nonEvent, event]) {
  const { tn, fp, fn, tp } = realCountsAt(rows, step);
  const total = tn + fp + fn + tp;
  if (!total) return "";
  let cases = 1000;
  while (tp + fn > 0 && ((tp + fn) / total) * cases < 10) cases *= 10;
  const [events, rightly, flagged] = [tp + fn, tp, tp + fp].map((part) => Math.round((cases * part) / total));
  const [of, above, wrong, below, missed] = [cases, flagged, flagged - rightly, cases - flagged, events - rightly].map(groupedCount);
  return `Of ${of} ${rows.real ? "real" : "such"} cases, it predicts “${event}” for ${above} (${wrong} wrongly) and “${nonEvent}” for ${below} (${missed} wrongly).`;
}
