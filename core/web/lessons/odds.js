// Probability, odds and log-odds: move one and the others follow.

function inWords(odds) {
  return odds >= 1 ? `${figure(odds, 3)} to 1` : `1 to ${figure(1 / odds, 3)}`;
}

const mount = lesson(({ familiar, own, points, most }, scene) => {
  const x = [-6, 6];
  const chart = plot({ name: "The S-shaped curve from log-odds to probability", width: 620, height: 330, x, y: [-0.07, 1.07], xTitle: "Log-odds", yTitle: "Probability", legend: classLegend(scene) });
  chart.dots(points);
  chart.path("curve", MODEL_COLOURS[0]).of(sigmoid);
  const guide = chart.path("guide");
  const marker = chart.marker(MODEL_COLOURS[0], 9);
  chart.drag(scene, (value) => ({ logOdds: snap(value, 0.01) }));

  const now = () => ({ logOdds: scene.state.logOdds, odds: Math.exp(scene.state.logOdds), probability: sigmoid(scene.state.logOdds) });
  const scale = (label, id, options) => {
    const figures = tile(label, id);
    figures.node.append(control(scene, { label: "", name: label, digits: 4, read: () => now()[id], ...options }));
    return figures;
  };
  const tiles = [
    scale("Probability", "probability", { range: [0.01, 0.99], step: 0.01, limits: [1e-6, 0.999999], write: (p) => ({ logOdds: Math.log(p / (1 - p)) }) }),
    scale("Odds", "odds", { range: [0.05, 20], step: 0.05, limits: [1e-6, 1e6], write: (odds) => ({ logOdds: Math.log(odds) }) }),
    scale("Log-odds", "logOdds", { range: x, step: 0.05, limits: [-most, most], key: "logOdds" }),
  ];
  const known = table("Familiar values", ["Probability", "Odds", "In words", "Log-odds"]);
  const rows = [...familiar, own];
  const go = (row, text) => button(text, () => scene.jump({ logOdds: row.logOdds }), { class: "link" });
  known.show(rows.map((row) => [go(row, `${row === own ? "These data: " : ""}${chance(row.probability)}`), figure(row.odds, 3), inWords(row.odds), minus(row.logOdds.toFixed(2))]));

  return {
    nodes: [
      box("row", chart.node, box("side roomy", known.node)),
      box("row", tiles.map(({ node }) => node)),
      note(
        `In these data ${whole(own.events)} rows have ${scene.classes[1]} and ${whole(own.nonEvents)} do not. `,
        "The dots are the rows, at the log-odds that their model gives them: events on top, the others below. ",
        pooledNote(points),
      ),
    ],
    draw(exact) {
      const { probability, odds, logOdds } = exact ?? now();
      marker(logOdds, probability);
      guide.through([x[0], logOdds, logOdds], [probability, probability, -1]);
      const p = figure(probability, probability > 0.999 ? 14 : 4);
      tiles[0].show(chance(probability), `odds / (1 + odds) = ${figure(odds)} / ${figure(1 + odds)}`);
      tiles[1].show(`${figure(odds, 3)}, or ${inWords(odds)}`, `p / (1 − p) = ${p} / ${figure(sigmoid(-logOdds))}`);
      tiles[2].show(figure(logOdds, 3), `ln(odds) = ln(${figure(odds)})`);
      rows.forEach((row, at) => known.node.tBodies[0].rows[at].classList.toggle("marked", Math.abs(row.logOdds - logOdds) < 0.006));
      scene.say(`A probability of ${chance(probability)} is odds of ${inWords(odds)}, and log-odds of ${figure(logOdds, 3)}.`);
    },
  };
});
