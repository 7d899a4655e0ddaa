// A card of confusion matrices and rates: one model at one cutoff, on each set of rows.

const CELLS = [["tn", "fp"], ["fn", "tp"]];
const RATES = {
  accuracy: ({ tn, fp, fn, tp }) => (tp + tn) / (tn + fp + fn + tp),
  sensitivity: ({ fn, tp }) => tp / (tp + fn),
  specificity: ({ tn, fp }) => tn / (tn + fp),
  precision: ({ fp, tp }) => tp / (tp + fp),
  npv: ({ tn, fn }) => tn / (tn + fn),
  f1: ({ fp, fn, tp }) => (2 * tp) / (2 * tp + fp + fn),
};

// A glossary entry's name with its help, and a link to its lesson if it has one.
function term(data, key) {
  const [lesson, href] = data.lessons[key] ?? [];
  return [helped(...data.help[key]), href && html("a", { class: "ll-lesson-link", href, target: "_blank", "aria-label": lesson, title: lesson })];
}

function groupedCount(count) {
  return formatCount(count).replace(/\B(?=(\d{3})+(\.|$))/g, ",");
}

// Real cases come in fractions, and at a rare event in small ones.
function realCount(count) {
  const rounded = Number(count.toFixed(9));
  return rounded > 0 && rounded < 0.95 ? rounded.toPrecision(2) : groupedCount(rounded);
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
  const label = (kind, at) => html("span", { class: kind, title: data.classNames[at] }, data.classes[at]);
  const cell = (name, actual) => {
    const [count, tint] = [html("b", { "data-cell": name }), html("i", { class: "tint" })];
    const real = rows.real && html("small", { class: "real", "data-real": name });
    const box = html(
      "div",
      { class: `cell ${actual ? "event" : "non-event"} ${name}`, title: data.help[name][1] },
      tint,
      html("div", { class: "count" }, count),
      html("small", { class: "long" }, data.help[name][0].toLowerCase()),
      html("small", { class: "short", "aria-hidden": true }, name.toUpperCase()),
      real,
    );
    cells[name] = { tint, count, real, total: actual ? rows.events : rows.nonEvents };
    return box;
  };
  const digits = groupedCount(Math.max(rows.events, rows.nonEvents)).length;
  const flagged = rows.real && html("div", { class: "real-flagged" });
  const node = html(
    "div",
    { class: "matrix", role: "group", "aria-label": `${rows.label} confusion matrix`, style: `--digits:${Math.max(digits, 3)}` },
    html("div", { class: "rows-name" }, rows.label),
    html("span", { class: "axis across" }, "predicted"),
    html("span", { class: "axis down" }, "actual"),
    html("span"),
    [0, 1].map((at) => label("predicted", at)),
    CELLS.map((names, actual) => [label("actual", actual), names.map((name) => cell(name, actual))]),
    flagged,
  );
  return {
    node,
    show(step) {
      const [counts, realCounts] = [countsAt(rows, step), realCountsAt(rows, step)];
      if (flagged) setText(flagged, `“${data.classes[1]}” for ${realCount(realCounts.tp + realCounts.fp)} of ${rows.real}`);
      for (const [name, { tint, count, real, total }] of Object.entries(cells)) {
        if (real) setText(real, `${realCount(realCounts[name])} real`);
        setText(count, groupedCount(counts[name]));
        tint.style.opacity = (0.07 + 0.5 * (counts[name] / total || 0)).toFixed(2);
      }
    },
  };
}

function rateTable(model, data) {
  const cells = model.rows.map(() => ({}));
  const barred = data.models.length === 1; // only a lone card is wide enough for bars
  const name = (key) => html("th", { scope: "row" }, term(data, key));
  const rateRow = (key) =>
    html("tr", {}, name(key), cells.map((column) => (column[key] = html("td", { "data-rate": key }, html("span")))));
  const guessing = ({ nonEvents, events, weights }) => Math.max(nonEvents * weights[0], events * weights[1]) / (events + nonEvents);
  const [accuracy, ...others] = Object.keys(RATES).map(rateRow);
  const node = html(
    "table",
    { class: barred ? "rates barred" : "rates" },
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
          setText(cells[at][key].firstChild, formatShare(value));
          if (barred) cells[at][key].style.backgroundSize = `${(100 * value || 0).toFixed(1)}% 4px, 100% 4px`;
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
    { class: "card", style: `--model:${model.colour};--sets:${model.rows.length}` },
    html("header", {}, dot(model.colour), html("b", { title: model.name }, model.name), extras),
    html("div", { class: "body" }, html("div", { class: "matrices" }, matrices.map((matrix) => matrix.node)), rates.node),
  );
  return {
    node,
    show(step) {
      for (const matrix of matrices) matrix.show(step);
      rates.show(model.rows.map((rows) => realCountsAt(rows, step)));
    },
  };
}
