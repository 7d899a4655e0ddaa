// The costs, and the table of rules. Its nodes are made once, so that a click or a half-typed
// number outlives whatever the host sends meanwhile.

const SETTING_BOXES = {
  cost_fp: { label: "Cost of a false positive", most: 1e12, wanted: "a cost of 0 or more" },
  cost_fn: { label: "Cost of a false negative", most: 1e12, wanted: "a cost of 0 or more" },
  gain_tp: { label: "Gain from a true positive", most: 1e12, wanted: "a gain of 0 or more" },
  gain_tn: { label: "Gain from a true negative", most: 1e12, wanted: "a gain of 0 or more" },
  sensitivity: { label: "Required sensitivity", most: 100, percent: true, wanted: "a percentage from 0 to 100" },
  specificity: { label: "Required specificity", most: 100, percent: true, wanted: "a percentage from 0 to 100" },
  top: { label: "Cases to act on", least: 1, most: 1e12, whole: true, wanted: "a whole number from 1 up" },
};

// `edit(changes)` is null on a page with no server, where the rules could not follow.
function settingBox(key, edit) {
  const { label, least = 0, most, percent, whole, wanted } = SETTING_BOXES[key];
  const box = html("input", { type: "number", min: least, max: most, step: whole ? 1 : "any", "aria-label": label, readonly: !edit && "" });
  const problem = html("span", { class: "problem", role: "alert" });
  let used;
  const showUsed = () => (box.value = percent ? Number((100 * used[key]).toPrecision(12)) : used[key]);
  box.oninput = () => setText(problem, "");
  box.onchange = () => {
    const value = box.valueAsNumber;
    const allowed = value >= least && value <= most && (!whole || Number.isInteger(value));
    const next = { ...used, [key]: percent ? value / 100 : value };
    const fault = !allowed ? `Type ${wanted}.` : Object.values(AMOUNTS).some((name) => next[name]) ? "" : "One of the two must cost something.";
    setText(problem, fault);
    if (fault) showUsed();
    else edit({ [key]: next[key] });
  };
  return {
    node: html("span", { class: "setting" }, box, percent && "%", problem),
    show(settings) {
      const changed = settings[key] !== used?.[key];
      used = settings;
      if (changed) showUsed();
    },
  };
}

function ruleRow(key, data, edit, use) {
  const name = html("span");
  const box = SETTING_BOXES[key] && settingBox(key, edit);
  const button = html("button", { type: "button", onclick: () => use(key) });
  const [cutoff, spreadText, bar, point] = [html("b"), html("span"), html("i", { class: "reach" }), html("i", { class: "point" })];
  const outOf = key === "top" && html("span");
  const figures = data.ruleColumns.map(() => html("td"));
  const node = html(
    "tr",
    { "data-rule": key },
    html("td", {}, button),
    html("th", { scope: "row" }, name, box?.node, outOf),
    html("td", {}, cutoff),
    html("td", {}, html("div", { class: "spread" }, html("span", { class: "lane" }, bar, point), spreadText)),
    figures,
  );
  return {
    node,
    show({ advice, help }, settings, scale, inUse) {
      const [label, meaning] = help[`rule_${key}`];
      if (name.textContent !== label) name.replaceChildren(helped(label, meaning));
      button.setAttribute("aria-label", `Use ${label}`);
      const choice = advice?.choices[key];
      if (outOf) setText(outOf, advice?.outOf ?? "");
      box?.show(settings);
      node.classList.toggle("in-use", inUse);
      button.disabled = !choice;
      button.setAttribute("aria-pressed", String(inUse));
      setText(button, inUse ? "In use" : "Use");
      setText(cutoff, choice ? String(choice.cutoff) : "–");
      setText(spreadText, choice?.spreadText ?? "");
      figures.forEach((cell, at) => setText(cell, choice?.figures[at] ?? ""));
      const [low, high] = (choice?.spread ?? []).map((end) => 100 * scale.place(end));
      bar.style.cssText = low >= 0 ? `left:${low}%;width:${high - low}%` : "display:none";
      point.style.cssText = choice ? `left:${100 * scale.place(choice.cutoff)}%` : "display:none";
    },
  };
}

function ruleTable(data, edit, use, toggled) {
  const rows = data.ruleKeys.map((key) => ruleRow(key, data, edit, use));
  const [title, used, note] = [html("span", { class: "ll-title" }), html("span", { class: "ll-quiet" }), html("p", { class: "ll-note" })];
  const bases = [[`${data.models[0].rows[0].label} scores`], ["Out-of-fold scores", data.help.cross_validated[1]]].map(([label, help], at) =>
    html("button", { type: "button", title: help, onclick: () => edit({ out_of_fold: Boolean(at) }) }, label),
  );
  const heading = (content) => html("th", { scope: "col" }, content);
  const total = heading(); // cost or profit
  const table = html(
    "table",
    { "aria-label": "Rules" },
    html("thead", {}, html("tr", {}, html("td"), heading("Rule"), heading("Cutoff"), ["cutoff_spread", ...data.ruleColumns.slice(0, -1)].map((key) => heading(term(data, key))), total)),
    html("tbody", {}, rows.map((row) => row.node)),
  );
  const node = html(
    "details",
    { class: "rules", ontoggle: () => toggled(node.open) },
    html("summary", {}, title, used),
    edit && html("div", { class: "tabs" }, bases),
    html("div", { class: "ll-sheet" }, table),
    note,
  );
  let wasOpen;
  return {
    node,
    show(now, settings, scale, inUse, open) {
      const { advice, models, ruleKeys, ruleColumns, help } = now;
      if (total.textContent !== help[ruleColumns.at(-1)][0]) total.replaceChildren(term(now, ruleColumns.at(-1))[0]);
      // A click opens the node before it is reported, so only a change is passed on.
      if (open !== wasOpen) node.open = wasOpen = open;
      setText(used, inUse ? `In use: ${help[`rule_${inUse}`][0]}${SETTING_BOXES[inUse] ? "…" : ""}` : "");
      setText(title, `Let a rule choose the cutoff for “${models[0].name}”`);
      setText(note, advice?.note ?? "");
      bases.forEach((button, at) => button.setAttribute("aria-pressed", String(Boolean(at) === settings.out_of_fold)));
      ruleKeys.forEach((key, at) => rows[at].show(now, settings, scale, key === inUse));
    },
  };
}
