// The bin editor. Python sends counts for the finest slices of each predictor; a bin is a list of slices.

const PAUSE_MS = 350;
const CONTEXT_DOTS = 20;

const added = (counts) => counts.reduce((sum, one) => sum.map((value, at) => value + one[at]), [0, 0, 0]);
const signed = (value, places) => (Number(value.toFixed(places)) + 0).toFixed(places).replace("-", "−");
const percents = (share) => `${100 * share}%`;

// As in core/numerics/binning.py.
function evidence(counts, totals) {
  const half = counts[0] > 0 && counts[1] > 0 ? 0 : 0.5;
  const [others, events] = [0, 1].map((at) => (counts[at] + half) / totals[at]);
  const woe = Math.log(events / others);
  return { woe, information: (events - others) * woe };
}

function mount(root, send) {
  const host = conversation(send);
  let data, chosen, bins;
  let held = null; // the edge or bar under the pointer
  let pause; // a timer: a run of key presses is one edit, since each edit fits the model again
  let fresh = true; // the points are those of the bins on show
  let views = [];
  let edges = [];

  const list = html("div", { class: "predictors", role: "group", "aria-label": "Predictors" });
  const [heading, summary] = [html("h2", { class: "ll-title" }), html("p", { class: "ll-note", role: "status" })];
  const [plot, table, tools] = ["plot", "ll-sheet", "tools"].map((name) => html("div", { class: name }));
  const hint = html("p", { class: "ll-note" });
  const problem = html("p", { class: "problem", role: "alert" });
  root.classList.add("ll-bins");
  root.replaceChildren(list, html("div", { class: "editor" }, heading, summary, plot, hint, table, tools, problem));

  const predictor = () => data.predictors.find((one) => one.name === chosen);
  const countsOf = (slices) => added(slices.map((at) => predictor().slices[at]));
  const totals = () => added([...predictor().slices, predictor().missing ?? [0, 0, 0]]);
  const shareOf = ([others, events]) => (others + events) / (totals()[0] + totals()[1]);
  const rateOf = ([others, events]) => (data.eventWeight * events) / (others + data.eventWeight * events);
  const run = (first, end) => Array.from({ length: end - first }, (_, at) => first + at);
  const button = (text, name, act) => html("button", { type: "button", "aria-label": name, onclick: (event) => event.detail > 1 || act() }, text); // a double click is one

  function nameOf(at) {
    const { names, stops, isDate } = predictor();
    if (at === bins.length) return "(missing)";
    if (!stops) return bins[at].slice(0, 12).map((level) => names[level]).join(", ") + (bins[at][12] ? ` and ${bins[at].length - 12} more` : "");
    const [low, high] = [names[bins[at][0] - 1], names[bins[at].at(-1)]];
    const [under, over] = isDate ? ["before", "and later"] : ["under", "and over"];
    return low && high ? `${low} to ${under} ${high}` : high ? `${under} ${high}` : low ? `${low} ${over}` : "any value";
  }

  function tell(message) {
    pause = clearTimeout(pause);
    fresh = false;
    host.tell({ column: chosen, ...message });
  }

  function commit() {
    const { stops, levels } = predictor();
    tell(stops ? { edges: bins.slice(1).map(([first]) => stops[first - 1]) } : { groups: bins.map((bin) => bin.map((at) => levels[at])) });
  }

  function replaceBins(next) {
    bins = next.map((bin) => bin.toSorted((a, b) => a - b)).sort((a, b) => a[0] - b[0]);
    commit();
    build();
  }

  const merge = (one, other) => replaceBins([...bins.filter((_, at) => at !== one && at !== other), [...bins[one], ...bins[other]]]);

  // A range is halved by its rows, and levels all go their own way.
  function split(at) {
    const bin = bins[at];
    const gap = (size) => Math.abs(shareOf(countsOf(bin.slice(0, size))) - shareOf(countsOf(bin)) / 2);
    const middle = predictor().stops && run(1, bin.length).reduce((best, size) => (gap(size) < gap(best) ? size : best));
    replaceBins(bins.toSpliced(at, 1, ...(middle ? [bin.slice(0, middle), bin.slice(middle)] : bin.map((level) => [level]))));
  }

  // Edge `at` is below bin `at + 1`, which is to start at slice `first`. Whether it moved.
  function moveEdge(at, first) {
    const [low, end] = [bins[at][0], bins[at + 1].at(-1) + 1];
    const place = Math.min(Math.max(first, low + 1), end - 1);
    if (place === bins[at + 1][0]) return false;
    bins = bins.toSpliced(at, 2, run(low, place), run(place, end));
    fresh = false;
    show();
    return true;
  }

  function placeOf(event) {
    const box = plot.getBoundingClientRect();
    return (event.clientX - box.left) / box.width;
  }

  function edgeHandle(at) {
    const label = html("span");
    const node = html("div", { class: "edge", role: "slider", tabindex: 0, "aria-label": `Edge ${at + 1}` }, label);
    node.onpointerdown = (event) => {
      if (event.button) return;
      node.setPointerCapture(event.pointerId);
      let below = 0;
      held = { starts: predictor().slices.map((slice) => (below += shareOf(slice)) - shareOf(slice)) };
    };
    node.onpointermove = (event) => {
      if (!held?.starts) return;
      const distances = held.starts.map((start) => Math.abs(start - placeOf(event)));
      if (moveEdge(at, distances.indexOf(Math.min(...distances)))) held.moved = true;
    };
    node.onlostpointercapture = () => {
      if (held?.moved) commit();
      held = null;
    };
    node.onkeydown = (event) => {
      if (event.key === "Delete" || event.key === "Backspace") return merge(at, at + 1);
      const step = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1, PageDown: -10, PageUp: 10, Home: -1e4, End: 1e4 }[event.key];
      if (!step) return;
      event.preventDefault();
      if (!moveEdge(at, bins[at + 1][0] + step)) return;
      clearTimeout(pause);
      pause = setTimeout(commit, PAUSE_MS);
    };
    node.onblur = () => pause && commit();
    return { node, label };
  }

  // Dragging one bar of levels onto another shows the rate that they would share.
  function letMerge(bar, at) {
    bar.classList.add("movable");
    bar.onpointerdown = (event) => {
      if (event.button) return;
      bar.setPointerCapture(event.pointerId);
      held = { from: at, onto: at };
    };
    bar.onpointermove = (event) => {
      if (held?.from !== at) return;
      const onto = views.findIndex((view) => view.start <= placeOf(event) && placeOf(event) < view.end);
      held.onto = onto >= 0 && onto < bins.length ? onto : at;
      show();
    };
    bar.onpointercancel = () => (held = null);
    bar.onlostpointercapture = () => {
      const onto = held?.onto ?? at;
      held = null;
      if (onto === at) show();
      else merge(at, onto);
    };
  }

  function actions(at) {
    if (at === bins.length) return [];
    const { stops } = predictor();
    const others = run(0, bins.length).filter((other) => other !== at);
    const picker = html("select", { "aria-label": `Merge bin ${at + 1} with` }, html("option", { value: "" }, "Merge"));
    // Filled on demand: a hundred bins would make ten thousand options.
    picker.onfocus = picker.onpointerdown = () => picker.length > 1 || picker.append(...others.map((other) => html("option", { value: other }, nameOf(other))));
    picker.onchange = () => merge(at, Number(picker.value));
    return [
      bins[at].length > 1 && (!stops || bins.length < data.mostBins) && button("Split", `Split bin ${at + 1}`, () => split(at)),
      stops ? at + 1 < bins.length && button("Merge ↓", `Merge bin ${at + 1} with the next`, () => merge(at, at + 1)) : others.length > 0 && picker,
    ];
  }

  function binView(at) {
    const [rate, name] = [html("b"), html("span")];
    const fill = html("div", { class: "fill" }, rate);
    const bar = html("div", { class: at === bins.length ? "bar missing" : "bar" }, fill, name);
    if (!predictor().stops && at < bins.length) letMerge(bar, at);
    const cells = Object.fromEntries(["rows", "rate", "woe", "points"].map((key) => [key, html("td", { "data-bin": key })]));
    const title = html("th", { class: "ll-text", scope: "row" });
    const row = html("tr", {}, title, cells.rows, cells.rate, cells.woe, predictor().points && cells.points, html("td", { class: "actions" }, actions(at)));
    return { bar, fill, rate, name, title, cells, row };
  }

  // The rate in small groups of slices: what the bins are smoothing.
  function contextDots() {
    const dots = [];
    let [start, counts] = [0, [0, 0, 0]];
    for (const slice of predictor().stops ? predictor().slices : []) {
      counts = added([counts, slice]);
      if (shareOf(counts) < 1 / CONTEXT_DOTS - 1e-9) continue;
      dots.push({ x: start + shareOf(counts) / 2, rate: rateOf(counts) });
      [start, counts] = [start + shareOf(counts), [0, 0, 0]];
    }
    return dots;
  }

  function choose(name) {
    if (pause) commit();
    chosen = name;
    bins = predictor().bins;
    build();
  }

  function listItem(one) {
    const most = Math.max(...data.predictors.map(({ iv }) => iv)) || 1;
    const look = { type: "button", "aria-label": one.label, "aria-pressed": String(one.name === chosen), style: `--iv:${percents(one.iv / most)}` };
    return html("button", { ...look, onclick: () => choose(one.name) }, html("span", {}, one.label), html("b", {}, one.iv.toFixed(3)));
  }

  function edgeBox() {
    const box = html("input", { type: "text", "aria-label": "Edges", autocomplete: "off" });
    box.onchange = () => tell(box.value.trim() ? { typed: box.value } : { edges: [] });
    return html("label", {}, "Edges", box);
  }

  function build() {
    const { label, stops, missing, points, byHand } = predictor();
    const focused = root.contains(document.activeElement) && document.activeElement.getAttribute("aria-label");
    const ranked = data.predictors.toSorted((a, b) => b.iv - a.iv);
    list.order ??= ranked.map(({ name }) => name); // so that no edit moves the list under the pointer
    ranked.sort((a, b) => (list.order.indexOf(a.name) + 1 || 1e9) - (list.order.indexOf(b.name) + 1 || 1e9));
    list.replaceChildren(html("p", { class: "ll-note" }, helped("Information value", data.help.information_value)), ...ranked.map(listItem));
    setText(heading, `Rate of ${data.event} by ${label}`);
    setText(hint, `A bar's width is its share of the fitted rows. ${stops ? "Drag an edge, or move it with the arrow keys. Dots show the rate in finer groups." : "Drag one bar onto another to merge them."}`);
    setText(problem, chosen === data.chosen ? data.refusal : "");
    views = run(0, bins.length + Boolean(missing)).map(binView);
    edges = stops ? run(0, bins.length - 1).map(edgeHandle) : [];
    plot.dots = contextDots().map((dot) => ({ ...dot, node: html("i", { style: `left:${percents(dot.x)}` }) }));
    plot.highest = 0;
    plot.replaceChildren(...[views.map(({ bar }) => bar), plot.dots.map(({ node }) => node), edges.map(({ node }) => node)].flat());
    const headings = [data.unit, "Rate", helped("WoE", data.help.woe), points && "Points"].filter(Boolean);
    const head = html("tr", {}, html("th", { class: "ll-text" }, "Bin"), headings.map((text) => html("th", {}, text)), html("td"));
    table.replaceChildren(html("table", {}, html("thead", {}, head), html("tbody", {}, views.map(({ row }) => row))));
    const again = byHand && button("Learn the bins again", "Learn the bins again", () => tell({}));
    // Named for its predictor, so that a second press of the key cannot reach the next one.
    const drop = data.predictors.length > 1 && button("Leave out", `Leave out ${label}`, () => tell({ drop: true }));
    tools.replaceChildren(...[stops && edgeBox(), again, drop].filter(Boolean));
    show();
    if (focused) ([...root.querySelectorAll("[aria-label]")].find((node) => node.getAttribute("aria-label") === focused) ?? list.querySelector('[aria-pressed="true"]')).focus();
  }

  function show() {
    const { stops, names, missing, points } = predictor();
    const own = [...bins.map(countsOf), ...(missing ? [missing] : [])];
    const joined = held && held.from !== held.onto ? [held.from, held.onto] : [];
    const counts = own.map((one, at) => (joined.includes(at) ? added(joined.map((other) => own[other])) : one));
    const [rates, found] = [counts.map(rateOf), counts.map((one) => evidence(one, totals()))];
    // It only grows during a drag, or the other bars would seem to move.
    plot.highest = Math.max(plot.highest, ...rates, ...plot.dots.map(({ rate }) => rate));
    const height = (rate) => percents(rate / (1.16 * plot.highest || 1));
    let start = 0;
    views.forEach((view, at) => {
      Object.assign(view, { start, end: (start += shareOf(own[at])) });
      Object.assign(view.bar.style, { left: percents(view.start), width: percents(view.end - view.start) });
      view.bar.classList.toggle("joined", joined.includes(at));
      view.bar.title = `${nameOf(at)}: ${formatShare(rates[at])}`;
      view.fill.style.height = height(rates[at]);
      setText(view.rate, formatShare(rates[at]));
      setText(view.name, stops && at < bins.length ? "" : nameOf(at));
      setText(view.title, nameOf(at));
      setText(view.cells.rows, counts[at][2].toLocaleString("en-US"));
      setText(view.cells.rate, formatShare(rates[at]));
      setText(view.cells.woe, signed(found[at].woe, 3));
      setText(view.cells.points, fresh && !joined.length && points?.[at] !== undefined ? signed(points[at], 1) : "…");
    });
    for (const { node, rate } of plot.dots) node.style.bottom = height(rate);
    edges.forEach(({ node, label }, at) => {
      const stop = bins[at + 1][0] - 1;
      const crowded = at && (views[at].end - views[at].start) * plot.clientWidth < 9 * names[stop].length + 16;
      node.classList.toggle("lower", Boolean(crowded) && !edges[at - 1].node.classList.contains("lower"));
      node.style.left = percents(views[at].end);
      furnish(node, { "aria-valuenow": stops[stop], "aria-valuetext": names[stop], "aria-valuemin": stops[0], "aria-valuemax": stops.at(-1) }, []);
      setText(label, names[stop]);
    });
    if (stops) tools.querySelector("input").value = bins.slice(1).map(([first]) => names[first - 1]).join(", ");
    const steps = rates.slice(1, bins.length).map((rate, at) => rate - rates[at]);
    const information = found.reduce((sum, one, at) => sum + (at === joined[0] ? 0 : one.information), 0);
    const remarks = [
      `Information value ${information.toFixed(3)}.`,
      predictor().byHand || !fresh ? "Set by hand." : "Learnt from the fitted rows, and again in each fold.",
      stops && steps.some((step) => step > 0) && steps.some((step) => step < 0) && "The rates are not in order.",
      counts.slice(0, bins.length).some((one) => shareOf(one) < data.leastShare - 1e-9) && `A bin has under ${100 * data.leastShare}% of the rows.`,
    ];
    setText(summary, remarks.filter(Boolean).join(" "));
  }

  return {
    update(next) {
      if (!host.isCurrent(next) || held || pause) return;
      const same = data && fresh && JSON.stringify(data.predictors) === JSON.stringify(next.predictors) && data.eventWeight === next.eventWeight;
      [data, fresh] = [next, true];
      if (same) return;
      const strongest = data.predictors.reduce((best, one) => (one.iv > best.iv ? one : best)).name;
      choose([chosen, data.chosen, strongest].find((name) => data.predictors.some((one) => one.name === name)));
    },
  };
}
