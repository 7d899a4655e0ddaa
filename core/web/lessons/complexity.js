// Fit against complexity: columns of noise, and the luck of one split.

// `series` are [key, label, colour], and then the kind of line if it is no solid one.
function noisePlot(counts, path, series, scene, options) {
  const values = series.flatMap(([key]) => path[key]);
  const most = counts.at(-1);
  const y = padded(Math.min(...values), Math.max(...values), 0.1);
  const key = series.map(([, label, colour, kind]) => [colour, label, kind ? "4 4" : ""]);
  const chart = plot({ legend: key, width: 495, height: 200, x: [0, most], y, xTitle: "Columns of noise", xTicks: ticksOf([0, most], Math.min(most, 6)), ...options });
  const guide = chart.path("guide");
  const markers = series.map(([key, , colour, kind = "curve"]) => {
    chart.path(kind, colour).through(counts, path[key]);
    return chart.marker(colour, 5);
  });
  chart.drag(scene, (value) => ({ noise: Math.round(value / counts[1]) * counts[1] }));
  return {
    node: chart.node,
    show(noise) {
      guide.through([noise, noise], y);
      markers.forEach((marker, at) => marker(noise, path[series[at][0]][noise / counts[1]]));
    },
  };
}

function luckPlot(aucs, scene) {
  const x = padded(Math.min(...aucs), Math.max(...aucs), 0.06);
  const stacks = {};
  const heights = aucs.map((auc) => {
    const bin = Math.round((70 * (auc - x[0])) / (x[1] - x[0]));
    return (stacks[bin] = (stacks[bin] ?? 0) + 1);
  });
  const chart = plot({ name: "The test AUC of each random split", width: 990, height: 112, x, y: [0, Math.max(...heights) + 1], xTitle: `Test AUC without noise, in ${aucs.length} random splits`, yTitle: "", yTicks: [], legend: [[CLASS_COLOURS[0], "One split"], ["currentColor", "The split in use"]] });
  chart.dots({ x: aucs, y: heights, weight: aucs.map(() => 1) }, { shake: 0, colour: CLASS_COLOURS[0] });
  const marker = chart.marker("currentColor", 6);
  chart.drag(scene, (value) => ({ split: 1 + aucs.reduce((best, auc, at) => (Math.abs(auc - value) < Math.abs(aucs[best] - value) ? at : best), 0) }));
  return { node: chart.node, show: (split) => marker(aucs[split - 1], heights[split - 1]) };
}

const mount = lesson(({ aucs, usual, counts, mean, averaged, first, width, training, test, guessing, size }, scene) => {
  const fits = [["deviance", "Deviance", MODEL_COLOURS[0]], ["aic", "AIC", MODEL_COLOURS[1]], ["bic", "BIC", "#00a178"]];
  const accuracies = [["training", "Training accuracy", CLASS_COLOURS[0]], ["test", "Test accuracy", "#cc6fa8", "guide"], ["mean", `Test, over ${averaged} splits`, "#8b6fe0"]];
  const tiles = Object.fromEntries([...fits, ...accuracies].map(([key, label, colour]) => [key, tile(label, key, colour)]));
  const [stage, luck, scores] = [box("row"), luckPlot(aucs, scene), box("row six", Object.values(tiles).map(({ node }) => node))];
  const counter = (label, key, range, step) => control(scene, { label, key, range, step, limits: range, write: (value) => ({ [key]: snap(value, step) }) });
  const another = button("Another split", () => scene.jump({ split: (scene.state.split % aucs.length) + 1 }));
  const luckText = html("p", { class: "ll-answer" });
  let path, pathSplit, charts;

  function follow(next, split) {
    [path, pathSplit] = [{ ...next, mean }, split];
    charts = [
      noisePlot(counts, path, fits, scene, { name: "Deviance, AIC and BIC as noise is added", yTitle: "Misfit: lower is better" }),
      noisePlot(counts, path, accuracies, scene, { name: "Training and test accuracy as noise is added", yTitle: "Accuracy", yText: (tick) => `${figure(100 * tick)}%` }),
    ];
    stage.replaceChildren(...charts.map(({ node }) => node));
  }
  follow(first, 1);
  scene.footnote = () => `Each split trains on ${whole(training)} of them and tests on ${whole(test)}. This is split ${pathSplit}.`;

  return {
    nodes: [
      stage,
      counter("Columns of noise", "noise", [0, counts.at(-1)], counts[1]),
      scores,
      luckText,
      box("row", luck.node),
      box("row", counter("Split", "split", [1, aucs.length], 1), another),
      note(
        training + test < size && `This lesson uses ${whole(training + test)} rows drawn at random from the ${whole(size)}: with more, noise does too little harm to see. `,
        `${width} real coefficients plus the noise make the count that AIC and BIC charge for. Each split draws new noise, trains on ${whole(training)} rows and tests on ${whole(test)}. Accuracy is at a cutoff of 0.5; always guessing the commoner outcome scores ${formatShare(guessing)}.`,
      ),
    ],
    draw(exact) {
      const { noise, split } = scene.state;
      if (exact && pathSplit !== split) follow(exact, split);
      for (const node of [stage, scores]) node.classList.toggle("waiting", pathSplit !== split);
      for (const chart of charts) chart.show(noise);
      luck.show(split);
      const now = noise / counts[1];
      const at = (key, count = now) => path[key][count].toFixed(1);
      tiles.deviance.show(at("deviance"), `${at("deviance", 0)} without noise`);
      tiles.aic.show(at("aic"), `${at("deviance")} + 2 × ${width + noise}`);
      tiles.bic.show(at("bic"), `${at("deviance")} + ln(${training}) × ${width + noise}`);
      for (const [key] of accuracies) tiles[key].show(formatShare(path[key][now]), `${formatShare(path[key][0])} without noise`);
      const moved = (key) => `${path[key][now] < path[key][0] ? "falls" : "rises"} by ${Math.abs(path[key][now] - path[key][0]).toFixed(1)}`;
      scene.say(noise ? `With ${noise} column${noise > 1 ? "s" : ""} of noise the deviance ${moved("deviance")}, while AIC ${moved("aic")} and BIC ${moved("bic")}.` : "This is the model with its real predictors alone.");
      setText(luckText, `Split ${split} gives a test AUC of ${aucs[split - 1].toFixed(3)}. By luck alone, 19 splits in 20 land anywhere from ${usual[0].toFixed(2)} to ${usual[1].toFixed(2)}.`);
    },
  };
});
