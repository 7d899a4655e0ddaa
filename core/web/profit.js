// Gains and a column of values, which turn the cost curve into one of profit.

const AMOUNTS = { tp: "gain_tp", tn: "gain_tn", fp: "cost_fp", fn: "cost_fn" };

// As Python's `Decision.counts_profit`.
function countsProfit(settings) {
  return Boolean(settings.gain_tp || settings.gain_tn || settings.case_value);
}

// NaN where the cases' values cannot be had, or the host has yet to send those of a new column.
function profitAt(data, rows, step, settings) {
  if (settings.case_value && !(rows.worth && settings.case_value === data.decision.case_value)) return NaN;
  const counts = realCountsAt(rows, step);
  const worth = settings.case_value ? realCountsAt({ ...rows.worth, weights: rows.weights }, step) : counts;
  const total = (cell) => settings[AMOUNTS[cell]] * (settings.flat.includes(cell) ? counts : worth)[cell];
  return total("tp") + total("tn") - total("fp") - total("fn");
}

// Round numbers from below `least` to above `most`.
function spanningTicks(least, most) {
  const gap = roundTicks(most - least || Math.abs(most) || 1)[1];
  const [first, last] = [Math.floor(least / gap + 1e-9), Math.ceil(most / gap - 1e-9)];
  return Array.from({ length: Math.max(last - first, 1) + 1 }, (_, at) => (first + at) * gap || 0);
}

function profitPlot(data, chosen, scale, settings) {
  const lines = totalLines(data, chosen, (rows, step) => profitAt(data, rows, step, settings));
  const own = lines.slice(0, data.models[0].rows.length).map((line) => scale.steps.map(line.value).filter(Number.isFinite));
  const [profits, peak] = [own[chosen], Math.max(...own.flat())];
  // A ruinous end would flatten the peak, so the axis stops a little below the better end.
  const betterEnd = Math.max(profits[0], profits.at(-1));
  const depth = 3 * Math.max(peak - betterEnd, Math.abs(peak) / 3) || Infinity;
  const ticks = profits.length ? spanningTicks(Math.max(Math.min(...profits), peak - depth), peak) : [0, 1];
  const plot = trackPlot("Profit per case along the slider", scale, lines, ticks, compactAmount);
  const best = data.advice?.choices.least_cost?.cutoff;
  if (best !== undefined) {
    const x = TRACK.left + (TRACK.width - TRACK.left - TRACK.right) * scale.place(best);
    plot.nodes[0].append(svg("path", { class: "best", d: `M${x} ${TRACK.top}V${TRACK.height - TRACK.bottom}` }));
  }
  return plot;
}

// The boxes of the four amounts and the picker of values. The gains stay out of sight until asked for.
function stakesBox(edit) {
  let asked = false;
  let used, listed;
  const amount = (cell, label) => {
    const box = settingBox(AMOUNTS[cell], edit);
    const flat = () => Object.keys(AMOUNTS).filter((one) => (one === cell) !== used.flat.includes(one));
    const name = `${SETTING_BOXES[AMOUNTS[cell]].label}, times the value`;
    const times = html("button", { type: "button", class: "times", "aria-label": name, title: "Multiply by each case's value, or count it once a case", disabled: !edit && "", onclick: () => edit({ flat: flat() }) }, "× value");
    const words = html("span");
    return { cell, box, times, words, label, node: html("span", { class: `amount ${cell}` }, html("label", {}, words, box.node), times) };
  };
  const amounts = [amount("fp", "False positive"), amount("fn", "False negative"), amount("tp", "True positive"), amount("tn", "True negative")];
  const picker = html("select", { "aria-label": "Each case's value", disabled: !edit && "", onchange: () => edit({ case_value: picker.value || null }) });
  const value = html("label", { class: "value" }, "Each case's value", picker);
  const node = html("span", { class: "stakes" }, amounts.map((one) => one.node), value);
  const more = html("button", { type: "button", class: "more" }, "Add gains or values");
  more.onclick = () => {
    asked = true;
    layOut();
    amounts[2].node.querySelector("input").select();
  };

  function layOut() {
    asked ||= countsProfit(used);
    node.classList.toggle("open", asked);
    more.hidden = asked || !edit;
    for (const { cell, box, times, words, label } of amounts) {
      box.show(used);
      setText(words, asked ? `${label} ${AMOUNTS[cell].startsWith("gain") ? "gains" : "costs"}` : label);
      times.hidden = !used.case_value;
      times.setAttribute("aria-pressed", String(!used.flat.includes(cell)));
    }
  }

  return {
    node,
    more,
    show({ valueColumns }, settings) {
      used = settings;
      const columns = JSON.stringify(valueColumns);
      if (columns !== listed) picker.replaceChildren(...[["", "The same for all"], ...valueColumns].map(([name, label]) => html("option", { value: name }, label)));
      listed = columns;
      picker.value = settings.case_value ?? "";
      layOut();
    },
  };
}
