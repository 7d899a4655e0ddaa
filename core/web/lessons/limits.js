// What the model cannot see: a bend, an interaction, and separation.

const SCENES = ["A bend", "An interaction", "Separation"];
// What AIC charges for one more coefficient.
const PRICE = 2;

function missingTerm({ names, picked, rates, pooled, frames }, chart, along, scene) {
  const grouped = names.length > 0;
  const term = grouped ? "the interaction" : `${along.name}²`;
  const terms = grouped ? [along.name, "group", `${along.name} × group`] : [along.name, term];
  const height = (b, group) => (x) => sigmoid(b[0] + b[1] * x + (grouped ? group * (b[2] + b[3] * x) : b[2] * x * x));
  const curves = rates.map((points, group) => {
    chart.path("guide", MODEL_COLOURS[group]).of(height(frames[0].coefficients, group));
    chart.dots(points, { shake: 0, colour: MODEL_COLOURS[group] });
    return chart.path("curve", MODEL_COLOURS[group]);
  });
  const groups = names.map((name, group) => [MODEL_COLOURS[group], `${name} (group = ${group})`]);
  chart.node.legend = [...(grouped ? groups : [[MODEL_COLOURS[0], "Share of events"]]), ["currentColor", `With ${term}`, ""], ["currentColor", "Without it", "4 4"]];
  const tiles = [tile("Deviance without it", "plain"), tile("Deviance now", "deviance"), tile("Gain", "gain")];
  const equation = html("p", { class: "equation" });
  return {
    label: `Add ${term}, %`,
    top: legend(...groups),
    below: [
      box("row", tiles.map(({ node }) => node)),
      equation,
      note(
        "Each dot is the share of events among neighbouring rows; dashes are the model without the term. ",
        grouped && picked && "Of the other predictors, the one shown changes the effect most, so some gain is expected by chance. ",
        pooled && "During a drag the figures pool neighbouring rows; on release they are exact.",
      ),
    ],
    draw(amount, exact) {
      const { coefficients, deviance, plain } = exact?.coefficients ? exact : frames[amount];
      const gain = Math.max(plain - deviance, 0);
      curves.forEach((curve, group) => curve.of(height(coefficients, group)));
      tiles[0].show(plain.toFixed(1), "lower is better");
      tiles[1].show(deviance.toFixed(1), "the other coefficients are refitted");
      tiles[2].show(gain.toFixed(1), `AIC charges ${PRICE} for the extra coefficient`);
      setText(equation, `log-odds = ${formula(coefficients, terms)}`);
      const blind = grouped ? `Without an interaction, ${along.name} must have the same effect in both groups.` : `With ${along.name} alone, the curve can only rise or only fall.`;
      const worth = gain > PRICE ? "worth an extra coefficient" : "too little to pay for an extra coefficient";
      scene.say(amount ? `Adding ${term} lowers the deviance by ${gain.toFixed(1)}, which is ${worth}.` : `${blind} Does that suit the dots?`);
    },
  };
}

function separation({ line, points: [kept, dropped], frames }, chart, along, scene) {
  chart.dots(dropped).forEach((one) => one.classList.add("aside"));
  chart.dots(kept);
  chart.path("guide").through([line, line], [-1, 2]);
  const curve = chart.path("curve", MODEL_COLOURS[0]);
  chart.node.legend = [...classLegend(scene), [MODEL_COLOURS[0], "Logistic curve", ""], ["var(--ll-soft)", "Faint rows are on the wrong side of this", "4 4"]];
  const tiles = [tile("Slope", "slope"), tile("Deviance of the separated rows", "deviance"), tile("Deviance of all the rows", "plain")];
  const [left, gone] = [kept, dropped].map((points) => sum(points.weight));
  const made = `To make separation, the ${whole(gone)} faint rows on the wrong side of ${along.name} = ${figure(line, 6)} are set aside, which leaves ${whole(left)}. `;
  return {
    label: "Steepness, %",
    top: legend(...classLegend(scene)),
    below: [box("row", tiles.map(({ node }) => node)), note(gone ? made : "These rows are separated as they stand. ", pooledNote(kept))],
    draw(amount) {
      const { slope, deviance, plain } = frames[amount];
      curve.of((x) => sigmoid(slope * (x - line)));
      tiles[0].show(figure(slope, 3), `log-odds = ${figure(slope, 3)} × (${along.name} − ${bracketed(line, 6)})`);
      tiles[1].show(deviance ? figure(deviance) : "almost 0", "falls for ever as the curve steepens");
      tiles[2].show(figure(plain), gone ? "the faint rows punish a curve that is too steep" : "the same rows");
      scene.say(`When ${along.name} splits the outcomes perfectly, steeper is always better, so there is no best slope.`);
    },
  };
}

const mount = lesson(({ along, steps, scenes }, scene) => {
  const tabs = SCENES.map((name, at) => button(name, () => scene.jump({ scene: at, amount: 0 })));
  const [key, stage] = [box(""), box("stack")];
  let shown, view;

  function open(at) {
    shown = at;
    scene.controls.length = 0;
    tabs.forEach((tab, other) => tab.setAttribute("aria-pressed", other === at));
    if (scenes[at].lack) {
      view = { draw: () => scene.say(scenes[at].lack) };
      key.replaceChildren();
      return stage.replaceChildren(note("Choose another predictor, or the lesson's example, at the top of the page."));
    }
    const x = padded(along.low, along.high, 0.03);
    const chart = plot({ name: SCENES[at], width: 990, height: 310, x, y: [-0.08, 1.08], xTitle: along.label, yTitle: `Probability of ${scene.classes[1]}` });
    view = (at < 2 ? missingTerm : separation)(scenes[at], chart, along, scene);
    const [read, write] = [() => (100 * scene.state.amount) / steps, (percent) => ({ amount: Math.round((percent * steps) / 100) })];
    const slider = control(scene, { label: view.label, range: [0, 100], step: 100 / steps, limits: [0, 100], read, write });
    scene.controls[0].show();
    chart.drag(scene, (value) => write((100 * (value - x[0])) / (x[1] - x[0])));
    key.replaceChildren(view.top);
    stage.replaceChildren(box("row", chart.node), slider, ...view.below);
  }

  return {
    nodes: [box("tabs", tabs, key), stage],
    draw(exact) {
      if (shown !== scene.state.scene) open(scene.state.scene);
      view.draw(scene.state.amount, exact);
    },
  };
});
