// What a coefficient means: one step along the curve, on all three scales.

const scalesAt = (logOdds) => ({ logOdds, odds: Math.exp(logOdds), probability: sigmoid(logOdds) });
const percentChange = (share) => `${signed(100 * share, 3)}%`;

const mount = lesson(({ along, intercept, slope, others, fair }, scene) => {
  const range = onSteps([along.low, along.binary ? 1 : along.high], along.step);
  const longest = along.binary ? 1 : snap((range[1] - range[0]) / 3, along.step);
  const x = padded(range[0], range[1] + longest, 0.03);
  const height = (value) => sigmoid(intercept + slope * value);
  const chart = plot({ name: "One step along the logistic curve", width: 620, height: 290, x, y: [-0.04, 1.08], xTitle: along.label, yTitle: `Probability of ${scene.classes[1]}`, legend: [[MODEL_COLOURS[0], "Logistic curve", ""], [MODEL_COLOURS[1], "Change over one step", ""]] });
  chart.path("curve", MODEL_COLOURS[0]).of(height);
  const [run, rise] = [chart.path("guide"), chart.path("curve", MODEL_COLOURS[1])];
  const ends = [chart.marker(MODEL_COLOURS[1], 5), chart.marker(MODEL_COLOURS[0], 8)];
  const riseLabel = chart.label("", 0, 0);
  chart.drag(scene, (value) => ({ from: snap(clamp(value, ...range), along.step) }));

  const shortcut = plot({ name: "The true change in the odds against the shortcut", width: 370, height: 290, x: [-1.5, 1.5], y: [-150, 250], xTitle: "Change in log-odds: b × step", yTitle: "Change in the odds", yText: (tick) => `${figure(tick)}%` });
  shortcut.band("fair", [-fair, fair], [-150, 250]);
  shortcut.label("fair", 0, 225, "middle");
  shortcut.path("guide").of((change) => 100 * change);
  shortcut.path("curve", MODEL_COLOURS[0]).of((change) => 100 * Math.expm1(change));
  shortcut.label("The truth", 1, 205, "end", MODEL_COLOURS[0]);
  shortcut.label("The shortcut: b × 100%", 1.47, -45, "end");
  const marks = [shortcut.marker("var(--ll-non-event)", 5), shortcut.marker(MODEL_COLOURS[0], 6)];

  const controls = [
    control(scene, { label: "Start at", key: "from", range, step: along.step, digits: 12 }),
    control(scene, { label: "Step", key: "step", range: [along.step, longest], step: along.step, limits: [0, scene.mostTyped], digits: 12 }),
  ];
  const working = table("One step on three scales", ["", "Before", "After", "Change", "Depends on the start?"]);
  const judged = table("The shortcut", ["Step", "Shortcut", "Truth", "Shortcut is"]);
  // One unit where the shortcut is fair for that, or else a step short enough.
  const short = along.binary ? 1 : Math.min(1, Number(`1e${Math.floor(Math.log10(fair / Math.abs(slope || fair)))}`));
  const verdict = (step) => {
    const change = slope * step;
    return [figure(step, 7), percentChange(change), percentChange(Math.expm1(change)), Math.abs(change) <= fair ? "fair" : "misleading"];
  };

  return {
    nodes: [
      box("row", chart.node, shortcut.node),
      box("controls", controls),
      box("row", box("wide roomy", working.node), box("side roomy", judged.node)),
      note(
        `The coefficient of ${along.name} is b = ${figure(slope)}, so one more unit multiplies the odds by exp(b) = ${figure(Math.exp(slope), 5)}. `,
        others > 0 && "The other predictors are held near their averages, and categories at their reference.",
      ),
    ],
    draw(exact) {
      const { from, step } = scene.state;
      const start = intercept + slope * from;
      const { before, after, change, multiplier } = exact ?? { before: scalesAt(start), after: scalesAt(start + slope * step), change: slope * step, multiplier: Math.exp(slope * step) };
      const [low, high, gain] = [before.probability, after.probability, after.probability - before.probability];
      run.through([from, from + step], [low, low]);
      rise.through([from + step, from + step], [low, high]);
      ends[0](from + step, high);
      ends[1](from, low);
      riseLabel(`  ${signed(gain, 2)}`, clamp(from + step, x[0], x[1] - 0.1 * (x[1] - x[0])), (low + high) / 2, gain < 0 ? -4 : 14);
      marks[0](change, 100 * change);
      marks[1](change, 100 * Math.expm1(change));
      working.show([
        ["Log-odds", figure(before.logOdds), figure(after.logOdds), `plus ${bracketed(slope)} × ${figure(step, 7)} = ${figure(change)}`, "no"],
        ["Odds", figure(before.odds), figure(after.odds), `times exp(${figure(change)}) = ${figure(multiplier)}`, "no"],
        ["Probability", chance(low), chance(high), signed(gain, 3), "yes"],
      ]);
      const steps = [...new Set([short, step, longest])].sort((a, b) => a - b);
      judged.show(steps.map(verdict), steps.indexOf(step));
      scene.say(`Raising ${along.name} from ${figure(from, 10)} to ${figure(from + step, 10)} multiplies the odds by ${figure(multiplier)}, and takes the probability from ${chance(low)} to ${chance(high)}.`);
    },
  };
});
