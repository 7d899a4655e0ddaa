// Why not a line? Both models over the same rows, with the impossible region shaded.

const mount = lesson(({ points, predictors, along, line, logistic }, scene) => {
  const main = predictors[along];
  const rangeOf = ({ low, high, step, binary }) => {
    const [from, to] = binary ? [0, 1] : padded(low, high, 0.35);
    return onSteps([low >= 0 ? Math.max(from, 0) : from, to], step);
  };
  const range = rangeOf(main);
  // A case has one level of a category, so choosing one clears the others.
  const setting = (at, value) => ({
    ...Object.fromEntries(predictors.flatMap(({ column }, other) => (value && column === predictors[at].column ? [[`x${other}`, 0]] : []))),
    [`x${at}`]: value,
  });
  const [x, y] = [padded(...range, 0.015), [-0.5, 1.5]];
  const colours = [...MODEL_COLOURS].reverse();
  const key = [[colours[0], "Straight line", ""], [colours[1], "Logistic curve", ""], ...classLegend(scene)];
  const chart = plot({ legend: key, name: "A straight line and a logistic curve through the same rows", width: 990, height: 320, x, y, xTitle: main.label, yTitle: `Probability of ${scene.classes[1]}` });
  chart.band("impossible", x, [1, y[1]]);
  chart.band("impossible", x, [y[0], 0]);
  const rising = line[along + 1] > 0;
  const corner = (height, left) => [padded(...x, -0.01)[left ? 0 : 1], height, left ? "start" : "end"];
  chart.label("Impossible: above 1", ...corner(1.36, rising));
  chart.label("Impossible: below 0", ...corner(-0.42, !rising));
  chart.dots(points);
  const guide = chart.path("guide");
  const curves = colours.map((colour) => chart.path("curve", colour));
  const markers = colours.map((colour) => chart.marker(colour));
  chart.drag(scene, (value) => setting(along, snap(clamp(value, ...range), main.step)));

  const order = [along, ...[...predictors.keys()].filter((at) => at !== along)];
  const controls = order.map((at) => control(scene, { label: predictors[at].label, name: predictors[at].name, key: `x${at}`, range: rangeOf(predictors[at]), step: predictors[at].step, digits: 12, write: (value) => setting(at, value) }));
  const tiles = [tile("The straight line says", "line", colours[0]), tile("The logistic model says", "logistic", colours[1])];
  const others = predictors.length > 1;

  return {
    nodes: [
      legend(...key),
      box("row", chart.node),
      box("controls", controls),
      box("row", tiles.map(({ node }) => node)),
      note(pooledNote(points), others && "The curves are for the values set above; the dots are all the rows, whatever their other predictors."),
    ],
    draw(exact) {
      const values = predictors.map((_, at) => scene.state[`x${at}`]);
      const here = values[along];
      const total = (b, value) => b[0] + sum(values.map((held, at) => b[at + 1] * (at === along ? value : held)));
      const found = exact ?? { line: total(line, here), score: total(logistic, here), logistic: sigmoid(total(logistic, here)) };
      curves[0].of((value) => total(line, value));
      curves[1].of((value) => sigmoid(total(logistic, value)));
      guide.through([here, here], y);
      markers[0](here, found.line);
      markers[1](here, found.logistic);
      const said = figure(Math.abs(found.line) < 1e-12 ? 0 : found.line, 3);
      const working = (b) => (values.length > 8 ? `the intercept and ${values.length} products` : formula(b, values.map((value) => bracketed(value, 10))));
      const possible = found.line > -1e-12 && found.line < 1 + 1e-12;
      tiles[0].show(said, `${working(line)} = ${said}`);
      tiles[0].node.classList.toggle("wrong", !possible);
      tiles[1].show(chance(found.logistic), `score = ${working(logistic)} = ${figure(found.score)}\n1 / (1 + exp(${figure(-found.score)})) = ${chance(found.logistic)}`);
      scene.say(`At ${main.name} = ${figure(here, 10)} the line gives ${said}${possible ? " and" : ", which no probability can be;"} the logistic curve gives ${chance(found.logistic)}.`);
    },
  };
});
