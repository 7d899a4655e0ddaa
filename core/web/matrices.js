// A card of confusion matrices and rates: one model at one cutoff, on each set of rows.

const CELLS = [["tn", "fp"], ["fn", "tp"]];
const CELL_NAMES = { tn: "true negatives", fp: "false positives", fn: "false negatives", tp: "true positives" };
const RATES = {
  accuracy: ({ tn, fp, fn, tp }) => (tp + tn) / (tn + fp + fn + tp),
  sensitivity: ({ fn, tp }) => tp / (tp + fn),
  specificity: ({ tn, fp }) => tn / (tn + fp),
  precision: ({ fp, tp }) => tp / (tp + fp),
  npv: ({ tn, fn }) => tn / (tn + fn),
  f1: ({ fp, fn, tp }) => (2 * tp) / (2 * tp + fp + fn),
};

// For prose. A matrix's cell holds the bare number.
function groupedCount(count) {
  return formatCount(count).replace(/\B(?=(\d{3})+(\.|$))/g, ",");
}

function countsAt(rows, step) {
  const tp = rows.tp[step];
  const fp = rows.fp[step];
  return { tn: rows.nonEvents - fp, fp, fn: rows.events - tp, tp };
}

// At the real prevalence, where the sample's own is by design.
function realCountsAt(rows, step) {
  const { tn, fp, fn, tp } = countsAt(rows, step);
  const [nonEvent, event] = rows.weights;
  return { tn: tn * nonEvent, fp: fp * nonEvent, fn: fn * event, tp: tp * event };
}

function confusionMatrix(rows, data) {
  const cells = {};
  const label = (kind, level) => html("span", { class: kind, title: `${data.outcome} = ${level}` }, level);
  const cell = (name, actual) => {
    const count = html("b", { "data-cell": name });
    const box = html(
      "div",
      { class: `cell ${actual ? "event" : "non-event"} ${name}`, title: data.help[name][1] },
      count,
      html("small", { class: "long" }, CELL_NAMES[name]),
      html("small", { class: "short", "aria-hidden": true }, name.toUpperCase()),
    );
    cells[name] = { box, count, total: actual ? rows.events : rows.nonEvents };
    return box;
  };
  const digits = formatCount(Math.max(rows.events, rows.nonEvents)).length;
  const node = html(
    "div",
    { class: "matrix", role: "group", "aria-label": `${rows.label} confusion matrix`, style: `--digits:${Math.max(digits, 3)}` },
    html("div", { class: "rows-name" }, rows.label),
    html("span", { class: "axis across" }, "predicted"),
    html("span", { class: "axis down" }, "actual"),
    html("span"),
    data.classes.map((level) => label("predicted", level)),
    CELLS.map((names, actual) => [label("actual", data.classes[actual]), names.map((name) => cell(name, actual))]),
  );
  return {
    node,
    show(counts) {
      for (const [name, { box, count, total }] of Object.entries(cells)) {
        setText(count, formatCount(counts[name]));
        box.style.setProperty("--share", (counts[name] / total || 0).toFixed(2));
      }
    },
  };
}

function rateTable(model, data) {
  const cells = model.rows.map(() => ({}));
  const name = (key) => html("th", { scope: "row" }, helped(...data.help[key]));
  const rateRow = (key) =>
    html("tr", {}, name(key), cells.map((column) => (column[key] = html("td", { "data-rate": key }))));
  const guessing = ({ nonEvents, events, weights }) => Math.max(nonEvents * weights[0], events * weights[1]) / (events + nonEvents);
  const [accuracy, ...others] = Object.keys(RATES).map(rateRow);
  const node = html(
    "table",
    { class: "rates" },
    html("tr", {}, html("td"), model.rows.map((rows) => html("th", { scope: "col" }, rows.label))),
    accuracy,
    html("tr", { class: "guessing" }, name("baseline_accuracy"), model.rows.map((rows) => html("td", {}, formatShare(guessing(rows))))),
    others,
  );
  return {
    node,
    show(allCounts) {
      allCounts.forEach((counts, at) => {
        for (const [key, rate] of Object.entries(RATES)) {
          const value = rate(counts);
          setText(cells[at][key], formatShare(value));
          cells[at][key].style.setProperty("--share", (value || 0).toFixed(3));
        }
      });
    },
  };
}

function matrixCard(model, data, ...extras) {
  const matrices = model.rows.map((rows) => confusionMatrix(rows, data));
  const rates = rateTable(model, data);
  const node = html(
    "section",
    { class: "card", style: `--model:${model.colour}` },
    html("header", {}, dot(model.colour), html("b", { title: model.name }, model.name), extras),
    html("div", { class: "body" }, html("div", { class: "matrices" }, matrices.map((matrix) => matrix.node)), rates.node),
  );
  return {
    node,
    show(step) {
      matrices.forEach((matrix, at) => matrix.show(countsAt(model.rows[at], step)));
      rates.show(model.rows.map((rows) => realCountsAt(rows, step)));
    },
  };
}
