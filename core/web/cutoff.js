// The cutoff explorer. Python sends exact counts at each step; dragging only looks them up.

const PAUSE_MS = 200;

// The slider's 201 stops. By rank, tied scores give several stops the same cutoff.
function sliderScale(data, byRank) {
  const { cutoffs, ticks } = data.scales[byRank ? "rank" : "linear"];
  const last = cutoffs.length - 1;
  return {
    last,
    ticks,
    steps: cutoffs.map((cutoff) => data.steps.indexOf(cutoff)),
    cutoffAt: (place) => cutoffs[Math.round(last * Math.min(Math.max(place, 0), 1))],
    place(cutoff) {
      const above = cutoffs.findIndex((stop) => stop >= cutoff);
      if (above <= 0) return above ? 1 : 0;
      return (above - (cutoffs[above] - cutoff) / (cutoffs[above] - cutoffs[above - 1])) / last;
    },
  };
}

// The other models' totals come as their changes from step to step.
function unpackedRows(rows) {
  const unpacked = (totals) => {
    let sum = 0;
    return Array.isArray(totals) ? totals : totals.changes.split(" ").map((change) => ((sum += Number(change)) / totals.parts) * totals.scale);
  };
  return rows && { ...rows, tp: unpacked(rows.tp), fp: unpacked(rows.fp), worth: unpackedRows(rows.worth) };
}

function mount(root, send) {
  const host = conversation(send);
  let data, cutoff, pins, settings, scale, rules;
  let unfolded; // whether the other models, and the rules, are in view
  let chosenRows = null; // the label of the rows in focus; the last set until the user picks
  let wanted = null; // a rule that the host has yet to apply
  let dragging = false;
  let keyed = false;
  let pause; // a timer: a run of key presses is reported once, since the host redraws its charts each time
  let views = [];

  const edit = send && changeSettings;
  const [sentence, frequencies] = [html("p", { class: "ll-answer" }), html("p", { class: "ll-answer frequencies" })];
  const slider = html("input", { type: "range", min: 0, max: 1, "aria-label": "Cutoff" });
  const typed = html("input", { type: "text", inputmode: "decimal", "aria-label": "Exact value", autocomplete: "off" });
  const problem = html("span", { class: "problem", role: "alert" });
  const pin = html("button", { type: "button", title: "Keep this cutoff's matrices beside the live ones" }, "Pin");
  const rank = html("button", { type: "button", onclick: () => changeSettings({ by_rank: !settings.by_rank }) }, "By rank");
  const [legend, tabs, histogram, roc, cards, costs, rates] = ["legend", "tabs", "plot", "side", "cards", "track costs", "track"].map((name) => html("div", { class: name }));
  const ticks = html("div", { class: "ticks", "aria-hidden": true });
  const controls = html("div", { class: "controls" }, html("b", {}, "Cutoff"), typed, pin, rank, problem, legend, tabs);
  const stage = html("div", { class: "stage" }, controls, histogram, slider, ticks);
  const [note, ratesRows] = [html("p", { class: "ll-note" }), html("span", { class: "ll-quiet" })];
  const costRows = html("p", { class: "ll-note" });
  const [stakes, costTitle, bestText] = [stakesBox(edit), html("span"), html("span")];
  const useBest = html("button", { type: "button", onclick: () => useRule("least_cost") }, "Use this cutoff");
  const best = html("p", { class: "best-profit" }, bestText, useBest);
  const level = send ? "h2" : "h3"; // in a report, it stands under a chapter's heading
  const panel = (title, aside, ...plot) => html("section", {}, html("header", {}, html(level, { class: "ll-title" }, title), aside), plot);
  const tracks = html(
    "div",
    { class: "tracks" },
    panel(costTitle, stakes.node, costs, best, costRows, stakes.more),
    panel("Each rate against the cutoff", ratesRows, rates),
  );
  const others = html("button", { type: "button", onclick: () => unfold({ models: !unfolded.models }) });
  const beneath = html("div", { class: "beneath" }, frequencies, others);
  const frame = html("div", { class: "ll-cutoff" }, sentence, html("div", { class: "top" }, stage, roc), cards, note, beneath, tracks);
  root.replaceChildren(frame);
  stage.legend = rates.legend = []; // they have their own, and their blue is the cutoff and no model

  function commit() {
    pause = clearTimeout(pause);
    host.tell({ cutoff, pins, decision: settings, apply: wanted, unfolded });
  }

  slider.onpointerdown = () => ([dragging, keyed] = [true, false]);
  slider.onkeydown = () => (keyed = true);
  slider.onpointerup = slider.onpointercancel = () => (dragging = false);
  slider.onblur = () => {
    dragging = false;
    if (pause) commit();
  };
  slider.oninput = () => moveTo(scale.cutoffAt(slider.valueAsNumber));
  slider.onchange = () => {
    if (!keyed) return commit();
    clearTimeout(pause);
    pause = setTimeout(commit, PAUSE_MS);
  };

  for (const box of [costs, rates]) {
    box.onpointerdown = (event) => {
      if (event.button || event.pointerType === "touch" || !event.target.closest("svg[role]")) return;
      box.setPointerCapture(event.pointerId);
      dragging = true;
      box.onpointermove(event);
    };
    box.onpointermove = (event) => {
      if (!box.hasPointerCapture(event.pointerId)) return;
      slider.value = placeInTrack(box, event);
      slider.oninput();
    };
    box.onlostpointercapture = () => {
      dragging = false;
      commit();
    };
  }

  typed.onchange = () => {
    const text = typed.value.trim().replace(",", ".");
    const value = text.endsWith("%") ? Number(`${text.slice(0, -1).trim()}e-2`) : Number(text || NaN);
    if (!(value >= 0 && value <= 1)) return setText(problem, "Type a number from 0 to 1.");
    const nearest = data.steps.reduce((best, step) => (Math.abs(step - value) < Math.abs(best - value) ? step : best));
    moveTo(send ? value : nearest);
    if (cutoff !== value) setText(problem, `This file holds no counts for ${value}. Showing the nearest, ${formatCutoff(cutoff)}.`);
    commit();
  };

  // What is typed takes effect as the box loses focus, before the click.
  typed.oninput = () => (pin.disabled = pins.length >= data.mostPins);
  pin.onclick = () => {
    if (!pins.includes(cutoff) && typed.value === formatCutoff(cutoff)) setPins([...pins, cutoff].sort((low, high) => low - high));
  };

  function setPins(next) {
    pins = next;
    slider.focus({ preventScroll: true }); // the button that was pressed is about to go, or to be disabled
    build();
    commit();
  }

  function unfold(changes) {
    unfolded = { ...unfolded, ...changes };
    build();
    commit();
  }

  // A new fit moves a rule's cutoff, and leaves the one in use where it was.
  function ruleInUse() {
    const { rule } = settings;
    return wanted || data.advice?.choices[rule]?.cutoff === cutoff ? rule : null;
  }

  function useRule(rule) {
    moveTo(data.advice.choices[rule].cutoff, rule);
    commit();
  }

  // The rule in use follows a new cost or target.
  function changeSettings(changes) {
    if (Object.keys(changes).some((key) => SETTING_BOXES[key] || key === "case_value" || key === "flat")) wanted = ruleInUse();
    settings = { ...settings, ...changes };
    build();
    commit();
  }

  function moveTo(value, rule = null) {
    const ruled = rule || settings.rule;
    [cutoff, wanted, settings] = [value, rule, { ...settings, rule }];
    typed.value = formatCutoff(cutoff);
    setText(problem, "");
    if (ruled || useBest.hidden) showSettings();
    draw();
  }

  function showSettings() {
    stakes.show(data, settings);
    setText(bestText, data.advice?.profit ?? "");
    best.hidden = !data.advice?.profit;
    useBest.hidden = data.advice?.choices.least_cost?.cutoff === cutoff;
    rank.setAttribute("aria-pressed", String(settings.by_rank));
    rules?.show(data, settings, scale, ruleInUse(), unfolded.rules);
  }

  function draw() {
    const step = data.steps.indexOf(cutoff);
    // A typed cutoff has no counts until the host sends it back as one more step.
    frame.classList.toggle("waiting", step < 0);
    pin.disabled = pins.includes(cutoff) || pins.length >= data.mostPins;
    if (step < 0) return;
    const place = scale.cutoffAt(slider.valueAsNumber) === cutoff ? slider.valueAsNumber : scale.place(cutoff);
    if (!dragging) slider.value = place;
    slider.setAttribute("aria-valuetext", formatCutoff(cutoff));
    slider.style.setProperty("--at", place);
    for (const view of views) view.show(step, place);
  }

  function summary(model, rows) {
    const [nonEvent, event] = data.classNames;
    return {
      show(step) {
        const { tp, tn } = countsAt(rows, step);
        setText(
          sentence,
          `${rows.where}, “${model.name}” rightly predicts ${groupedCount(tp)} of the ${groupedCount(rows.events)} ` +
            `with ${event}, and ${groupedCount(tn)} of the ${groupedCount(rows.nonEvents)} with ${nonEvent}.`,
        );
        setText(frequencies, frequencySentence(rows, step, data.classes));
      },
    };
  }

  function pinnedCard(value) {
    const remove = html("button", { type: "button", "aria-label": `Unpin ${formatCutoff(value)}`, onclick: () => setPins(pins.filter((other) => other !== value)) }, "×");
    const card = matrixCard(data.models[0], data, html("span", { class: "tag" }, `pinned at ${formatCutoff(value)}`), remove);
    card.node.classList.add("pinned");
    card.show(data.steps.indexOf(value));
    return card.node;
  }

  function rowTabs(sets, chosen) {
    const choose = (label) => {
      chosenRows = label;
      build();
      tabs.querySelector("[aria-pressed=true]").focus();
    };
    return sets.map(({ label }, at) => html("button", { type: "button", "aria-pressed": String(at === chosen), onclick: () => choose(label) }, label));
  }

  function build() {
    const lead = data.models[0];
    const chosen = (lead.rows.findIndex((rows) => rows.label === chosenRows) + lead.rows.length) % lead.rows.length;
    const rows = lead.rows[chosen];
    scale = sliderScale(data, settings.by_rank);
    const shown = { ...data, models: unfolded.models ? data.models.filter((model) => model.rows.length) : [lead] };
    const live = shown.models.map((model) => matrixCard(model, shown));
    const [scores, curves] = [scoreHistogram(rows, scale, data), rocPlot(shown, chosen)];
    const [costView, ratesView] = [(countsProfit(settings) ? profitPlot : costPlot)(shown, chosen, scale, settings), ratesPlot(data, rows, scale)];
    root.footnote = (picture) => {
      const which = picture === stage || picture === rates ? `Shown: ${rows.label.toLowerCase()} rows. ` : shown.models.length > 1 ? "The other models are on the same rows. " : "";
      return picture.matches(".pinned") ? which : `${which}The cutoff is ${formatCutoff(cutoff)}.`;
    };
    scores.node.append(...pins.map((value) => html("i", { class: "pin", style: `left:${100 * scale.place(value)}%` })));
    legend.replaceChildren(...[1, 0].map((at) => html("span", {}, dot(`var(--ll-${at ? "event" : "non-event"})`), data.classNames[at])));
    tabs.replaceChildren(...(lead.rows.length > 1 ? rowTabs(lead.rows, chosen) : []));
    ticks.replaceChildren(...scale.ticks.map(([place, label], at) => html("span", { class: tickClass(scale, at), style: `left:${100 * place}%` }, label)));
    histogram.replaceChildren(scores.node);
    roc.replaceChildren(curves.node);
    cards.replaceChildren(...live.map((card) => card.node), ...pins.filter((value) => data.steps.includes(value)).map(pinnedCard));
    costs.replaceChildren(...costView.nodes);
    rates.replaceChildren(...ratesView.nodes);
    const more = data.models.length - 1;
    others.hidden = !more;
    others.setAttribute("aria-expanded", String(unfolded.models));
    setText(others, `${unfolded.models ? "Hide" : "Show"} the ${more > 1 ? `${more} other models` : "other model"}`);
    rank.title = data.help.rank_scale[1];
    setText(note, data.note);
    const real = rows.real && `Totals are for ${lead.rows.map((one) => `${one.real || "the rows"} (${one.label.toLowerCase()})`).join(" and ")}.`;
    setText(costRows, `${real} ${data.valueNote}`.trim());
    setText(costTitle, countsProfit(settings) ? "Profit per case" : "Cost per case");
    setText(ratesRows, `${rows.label} rows`);
    views = [summary(lead, rows), scores, curves, costView, ratesView, ...live];
    showSettings();
    draw();
  }

  const drawnFrom = () => JSON.stringify([data?.models, data?.steps, data?.flags, data?.classNames, data?.valueNote, data?.advice?.profit, pins, { ...settings, rule: null }]);

  return {
    update(next) {
      const current = host.isCurrent(next) && !dragging && !pause;
      // An answer that lacks a step in use is an old one; the host's next will have it.
      if (data && !current && ![cutoff, ...pins].every((value) => next.steps.includes(value))) return;
      const before = drawnFrom();
      data = send ? next : { ...next, lessons: {} }; // the lessons are in the app
      data = { ...data, models: data.models.map((model) => ({ ...model, rows: model.rows.map(unpackedRows) })) };
      slider.step = data.step;
      unfolded ??= data.unfolded;
      if (current || !settings) {
        if (data.cutoff !== cutoff) typed.value = formatCutoff(data.cutoff);
        [cutoff, pins, settings, wanted] = [data.cutoff, data.pins, data.decision, null];
      }
      if (!rules && (send || data.advice)) frame.append((rules = ruleTable(data, edit, useRule, (open) => open !== unfolded.rules && unfold({ rules: open }))).node);
      if (drawnFrom() !== before) return build();
      showSettings();
      draw();
    },
  };
}
