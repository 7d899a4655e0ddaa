// The cutoff explorer. Python sends exact counts at each step; dragging only looks them up.

function mount(root, send) {
  const host = conversation(send);
  let data, cutoff, pins;
  let chosenRows = null; // the label of the rows in focus; the last set until the user picks
  let dragging = false;
  let views = [];

  const sentence = html("p", { class: "ll-answer" });
  const slider = html("input", { type: "range", min: 0, max: 1, "aria-label": "Cutoff" });
  const typed = html("input", { type: "text", inputmode: "decimal", "aria-label": "Exact value", autocomplete: "off" });
  const problem = html("span", { class: "problem", role: "alert" });
  const pin = html("button", { type: "button", title: "Keep this cutoff's matrices beside the live ones" }, "Pin");
  const [legend, tabs, histogram, roc, cards] = ["legend", "tabs", "plot", "side", "cards"].map((name) => html("div", { class: name }));
  const ticks = html("div", { class: "ticks", "aria-hidden": true }, [0, 0.25, 0.5, 0.75, 1].map((tick) => html("span", {}, String(tick))));
  const controls = html("div", { class: "controls" }, html("b", {}, "Cutoff"), typed, pin, problem, legend, tabs);
  const stage = html("div", { class: "stage" }, controls, histogram, slider, ticks);
  root.replaceChildren(html("div", { class: "ll-cutoff" }, sentence, html("div", { class: "top" }, stage, roc), cards));

  const commit = () => host.tell({ cutoff, pins });

  slider.onpointerdown = () => (dragging = true);
  slider.onpointerup = slider.onpointercancel = slider.onblur = () => (dragging = false);
  slider.oninput = () => moveTo(slider.valueAsNumber);
  slider.onchange = commit;

  typed.onchange = () => {
    const text = typed.value.trim().replace(",", ".");
    const value = text.endsWith("%") ? Number(`${text.slice(0, -1).trim()}e-2`) : Number(text || NaN);
    if (!(value >= 0 && value <= 1)) return setText(problem, "Type a number from 0 to 1.");
    const nearest = data.steps.reduce((best, step) => (Math.abs(step - value) < Math.abs(best - value) ? step : best));
    moveTo(send ? value : nearest);
    commit();
  };

  pin.onclick = () => setPins([...pins, cutoff].sort((low, high) => low - high));

  function setPins(next) {
    pins = next;
    build();
    commit();
  }

  function moveTo(value) {
    cutoff = value;
    typed.value = String(cutoff);
    setText(problem, "");
    draw();
  }

  function draw() {
    const step = data.steps.indexOf(cutoff);
    // A typed cutoff has no counts until the host sends it back as one more step.
    root.firstChild.classList.toggle("waiting", step < 0);
    pin.disabled = step < 0 || pins.includes(cutoff) || pins.length >= data.mostPins;
    if (step < 0) return;
    if (!dragging) slider.value = cutoff;
    slider.setAttribute("aria-valuetext", String(cutoff));
    stage.style.setProperty("--at", cutoff);
    for (const view of views) view.show(step);
  }

  function summary(model, rows) {
    const [nonEvent, event] = data.classes.map((level) => `${data.outcome} = ${level}`);
    return {
      show(step) {
        const { tp, fp } = countsAt(rows, step);
        setText(
          sentence,
          `On ${rows.label.toLowerCase()} rows, “${model.name}” catches ${formatCount(tp)} of the ${formatCount(rows.events)} ` +
            `with ${event}, and wrongly flags ${formatCount(fp)} of the ${formatCount(rows.nonEvents)} with ${nonEvent}.`,
        );
      },
    };
  }

  function pinnedCard(value) {
    const remove = html("button", { type: "button", "aria-label": `Unpin ${value}`, onclick: () => setPins(pins.filter((other) => other !== value)) }, "×");
    const card = matrixCard(data.models[0], data, html("span", { class: "tag" }, `pinned at ${value}`), remove);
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
    const live = data.models.map((model) => matrixCard(model, data));
    const scores = scoreHistogram(lead.rows[chosen]);
    const curves = rocPlot(data, chosen);
    scores.node.append(...pins.map((value) => html("i", { class: "pin", style: `left:${100 * value}%` })));
    legend.replaceChildren(...[1, 0].map((at) => html("span", {}, dot(`var(--ll-${at ? "event" : "non-event"})`), `${data.outcome} = ${data.classes[at]}`)));
    tabs.replaceChildren(...(lead.rows.length > 1 ? rowTabs(lead.rows, chosen) : []));
    histogram.replaceChildren(scores.node);
    roc.replaceChildren(curves.node);
    cards.replaceChildren(...live.map((card) => card.node), ...pins.map(pinnedCard));
    views = [summary(lead, lead.rows[chosen]), scores, curves, ...live];
    draw();
  }

  return {
    update(next) {
      const current = host.isCurrent(next);
      // An answer that lacks a step in use is an old one; the host's next will have it.
      if (data && !current && ![cutoff, ...pins].every((value) => next.steps.includes(value))) return;
      const redrawn = JSON.stringify([next.models, next.classes]) !== JSON.stringify([data?.models, data?.classes]);
      const repinned = current && String(next.pins) !== String(pins);
      const moved = current && !dragging && next.cutoff !== cutoff;
      data = next;
      slider.step = data.step;
      if (repinned || !pins) pins = data.pins;
      if (moved) typed.value = String((cutoff = data.cutoff));
      if (redrawn || repinned) build();
      else draw();
    },
  };
}
