// The what-if calculator: move a case's values, and its probability and their contributions follow.

const DAY_MS = 86400000;

function formatSigned(value, places) {
  if (!Number.isFinite(value)) return "–";
  const text = Math.abs(value) < 1e6 ? Math.abs(value).toFixed(places) : Math.abs(value).toExponential(1);
  return `${Number(text) ? (value < 0 ? "−" : "+") : ""}${text}`;
}

// A rare event's probability keeps two digits.
function formatChance(chance) {
  return chance > 1e-7 && chance < 0.001 ? `${(100 * chance).toPrecision(2)}%` : formatShare(chance);
}

function formatMade(value) {
  if (typeof value === "string") return `= ${value}`;
  return Number.isNaN(value) ? "undefined" : `= ${String(Number(value.toPrecision(5))).replace("-", "−")}`;
}

// The probability at the gauges' right end: less than 1 where a low cutoff would leave no room below it.
function gaugeEnd(cutoff) {
  return cutoff > 0 && cutoff < 0.05 ? 10 ** Math.ceil(Math.log10(2 * cutoff)) : 1;
}

function gauge(model, data) {
  const [figure, range, verdict] = [html("b", { "data-figure": "probability" }), html("span", { class: "ll-quiet" }), html("span", { class: "verdict" })];
  const lane = html("div", { class: "lane" }, html("i", { class: "reach" }), html("i", { class: "limit" }), html("i", { class: "point" }));
  const name = html("span", { class: "name", title: model.name }, dot(model.colour), model.name);
  const node = html("div", { class: "gauge", style: `--model:${model.colour}` }, name, figure, lane, range, verdict);
  return {
    node,
    show({ fault, probability, low, high }) {
      const scored = !Number.isNaN(probability);
      const ranged = scored && !Number.isNaN(low);
      node.classList.toggle("unscored", !scored);
      setText(figure, formatChance(probability));
      setText(range, ranged ? `${model.interval} ${formatChance(low)} to ${formatChance(high)}` : "");
      setText(verdict, scored ? `predicts ${model.classes[Number(probability >= data.cutoff)]}` : `cannot use this ${[...data.inputs, ...model.made][fault]?.label ?? "case"}`);
      verdict.title = verdict.textContent;
      const ends = { at: probability, low: ranged ? low : probability, high: ranged ? high : probability };
      for (const [end, value] of Object.entries(ends)) lane.style.setProperty(`--${end}`, Math.min(Math.max(value / gaugeEnd(data.cutoff) || 0, 0), 1));
    },
  };
}

// An end's label gives way to the cutoff's.
function gaugeAxis(cutoff) {
  const end = gaugeEnd(cutoff);
  const last = end < 1 ? `${Number((100 * end).toPrecision(1))}% or more` : "100%";
  const ends = [html("span", {}, cutoff / end > 0.12 && "0%"), html("span", {}, cutoff < 0.88 && last)];
  return html("div", { class: "axis" }, ends, html("span", { class: "limit" }, `cutoff ${formatCutoff(cutoff)}`));
}

function levelControl(input, move, commit) {
  const choices = html("select", { "aria-label": input.label }, input.levelLabels.map((level) => html("option", {}, level)));
  choices.onchange = () => {
    move(input.levels[choices.selectedIndex]);
    commit();
  };
  return { node: html("div", { class: "control" }, choices), show: (value) => (choices.selectedIndex = input.levels.indexOf(value)) };
}

function numberControl(input, move, commit) {
  const { label: name, low, high, step, isDate } = input;
  const tidy = (value) => Number(value.toPrecision(15));
  const written = (value) => (isDate ? new Date(value * DAY_MS).toISOString().slice(0, 10) : String(tidy(value)));
  // Whole steps, so that the thumb lands on round values; the ends are the training range's own.
  const slider = html("input", { type: "range", min: Math.floor(low / step), max: Math.ceil(high / step), "aria-label": `Move ${name}` });
  const box = html("input", { ...(isDate ? { type: "date", max: "9999-12-31" } : { type: "number", step: "any" }), "aria-label": name });
  const spread = `The fitted rows lie between ${written(low)} and ${written(high)}.`;
  const node = html("div", { class: "control", title: spread }, slider, box, html("small", {}, `Outside the range of the data, ${written(low)} to ${written(high)}`));
  let shown;
  slider.oninput = () => move(Math.min(Math.max(tidy(slider.valueAsNumber * step), low), high));
  slider.onchange = commit;
  box.onchange = () => {
    if (!Number.isFinite(box.valueAsNumber)) return;
    move((shown = box.valueAsNumber / (isDate ? DAY_MS : 1)));
    commit();
  };
  box.onblur = () => (box.value = written(shown));
  return {
    node,
    show(value) {
      if (value !== shown) box.value = written((shown = value));
      slider.value = value <= low ? slider.min : value >= high ? slider.max : value / step;
      slider.setAttribute("aria-valuetext", written(value));
      node.classList.toggle("outside", value < low || value > high);
    },
  };
}

function contributionBar() {
  const [bar, figure] = [html("i"), html("span", { class: "figure" })];
  return {
    nodes: [html("div", { class: "part" }, bar), figure],
    show(part, longest, places) {
      const share = Number.isFinite(part) ? (50 * part) / longest : 0;
      bar.style.cssText = `left:${50 + Math.min(share, 0)}%;width:${Math.abs(share)}%;background:var(--ll-${part > 0 ? "event" : "non-event"})`;
      setText(figure, formatSigned(part, places));
    },
  };
}

function mount(root, send) {
  const host = conversation(send);
  let data, values, controls, gauges, bars, results, total;
  let moving = false;
  let longest = 0; // the bars' scale, which only grows during a drag

  function commit() {
    moving = false;
    host.tell({ case: data.case, values: data.inputs.map(({ name }, at) => [name, values[at]]) });
    draw();
  }

  function draw() {
    controls.forEach((control, at) => control.show(values[at]));
    const scores = data.models.map((model) => scoreCase(model, values));
    gauges.forEach((one, at) => one.show(scores[at]));
    if (!scores.length) return;
    const [{ parts, linear }, { scale, average }] = [scores[0], data.models[0]];
    const places = scale === "probability" ? 3 : 2;
    longest = Math.max(moving ? longest : 0, scale === "probability" ? 0.3 : 1.5, ...parts.filter(Number.isFinite).map(Math.abs));
    results.forEach(([node, at]) => setText(node, formatMade(scores[0].values[at])));
    bars.forEach((bar, at) => bar.show(parts[at], longest, places));
    const { pull, known } = data.models[0];
    const averaged = pull && !known?.names.includes(String(values[known.input])) ? " in a typical group, before averaging over the groups" : "";
    setText(total, `Average fitted row ${formatSigned(average, places)}, predictors ${formatSigned(linear - average, places)}: this case ${formatSigned(linear, places)}${averaged}`);
  }

  function build() {
    const [lead] = data.models;
    const groups = lead?.groups ?? [];
    const control = (input, at) => {
      const move = (value) => {
        [values[at], moving] = [value, true];
        draw();
      };
      return (input.levels.length ? levelControl : numberControl)(input, move, commit);
    };
    const typical = () => {
      values = data.inputs.map((input) => input.typical);
      commit();
    };
    [controls, gauges, bars] = [data.inputs.map(control), data.models.map((model) => gauge(model, data)), groups.map(contributionBar)];
    total = html("span", { class: "total" });
    const row = (...cells) => html("div", { class: "row" }, cells);
    const named = (label, unit) => html("span", { class: "name", title: label }, label, unit && html("small", {}, unit));
    const barOf = (at) => bars[groups.findIndex((group) => String(group) === String(at))]?.nodes;
    // A column that is made from several inputs has a row of its own, with its value.
    const all = [...data.inputs, ...(lead?.made ?? [])];
    results = groups.filter(([at, other]) => other === undefined && at >= data.inputs.length).map(([at]) => [html("span", { class: "ll-quiet", "data-figure": "made" }), at]);
    const idle = data.inputs.filter((input) => input.idle).length;
    const rows = [
      data.inputs.map((input, at) => !input.idle && row(named(input.label, input.unit), controls[at].node, barOf(at))),
      idle > 0 && html("span", { class: "ll-quiet" }, `The penalty leaves out ${idle.toLocaleString("en")} more predictors.`),
      results.map(([node, at]) => row(named(all[at].label), node, barOf(at))),
      groups.map((group, at) => group.length > 1 && row(named(group.map((input) => all[input].label).join(" × ")), html("span", { class: "ll-quiet" }, "together"), bars[at].nodes)),
    ];
    const legend = lead && helped(`Adds to the ${lead.scale}${data.models.length > 1 ? ` in “${lead.name}”` : ""}`, data.help);
    const heading = row(html("b", {}, "What if…"), html("span", {}, html("button", { type: "button", onclick: typical }, "Reset to typical")), html("span", { class: "legend" }, legend));
    const scores = lead && html("div", { class: "gauges", "aria-label": `Probability of ${lead.event}`, role: "group", style: `--cutoff:${data.cutoff / gaugeEnd(data.cutoff)}` }, gauges.map((one) => one.node), gaugeAxis(data.cutoff));
    root.replaceChildren(html("div", { class: "ll-what-if" }, scores, heading, html("div", { class: "rows" }, rows), lead && total));
  }

  const drawnFrom = () => JSON.stringify([data?.inputs, data?.models, data?.cutoff, data?.case]);

  return {
    update(next) {
      const [current, before] = [host.isCurrent(next), drawnFrom()];
      data = next;
      const changed = drawnFrom() !== before;
      if (changed || (current && !moving)) values = [...data.values];
      if (changed) build();
      draw();
    },
  };
}
