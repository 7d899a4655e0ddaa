// Be the optimiser: two guessed models, their scores row by row, and the map of all guesses.

const NAMES = ["A", "B"];
const GUESSES = NAMES.map((name, at) => [MODEL_COLOURS[at], `Guess ${name}`]);

function surprise([intercept, slope], x, y) {
  const against = (1 - 2 * y) * (intercept + slope * x);
  return Math.max(against, 0) + Math.log1p(Math.exp(-Math.abs(against)));
}

function penaltyOf(guess, { x, y, weight }) {
  let total = 0;
  for (let at = 0; at < x.length; at++) total += weight[at] * surprise(guess, x[at], y[at]);
  return total;
}

// From its negative logarithm, since the likelihood of a thousand rows is too small for a double.
function likelihoodText(penalty, digits) {
  if (penalty < 600) return figure(Math.exp(-penalty), digits);
  const power = -penalty / Math.LN10;
  if (penalty > 1e9) return "almost 0";
  return timesTenTo((10 ** (power - Math.floor(power))).toFixed(2), Math.floor(power));
}

// Bands of equal penalty, the lowest the darkest.
function terrain(points, reach, { width, height }) {
  const canvas = html("canvas", { width, height });
  const [pixels, heights] = [new ImageData(width, height), new Float64Array(width * height)];
  for (let at = 0; at < heights.length; at++) {
    const guess = [reach[0] * ((2 * ((at % width) + 0.5)) / width - 1), reach[1] * (1 - (2 * (Math.floor(at / width) + 0.5)) / height)];
    heights[at] = Math.log(penaltyOf(guess, points) / sum(points.weight) + 0.02);
  }
  const [low, high] = [heights.reduce((a, b) => Math.min(a, b)), heights.reduce((a, b) => Math.max(a, b))];
  heights.forEach((value, at) => pixels.data.set([0, 161, 120, 215 * (1 - Math.floor(9 * ((value - low) / (high - low)) ** 0.7) / 9) ** 1.7], 4 * at));
  canvas.getContext("2d").putImageData(pixels, 0, 0);
  return canvas.toDataURL();
}

function penaltyMap({ mapPoints, reach, steps, best }, scene, guessOf, setGuess) {
  const [x, y] = reach.map((size) => [-size, size]);
  const chart = plot({ name: "Map of the negative log-likelihood", width: 330, height: 215, x, y, xTitle: "Intercept", yTitle: "Slope", legend: [...GUESSES, ["#00a178", "Stronger green fits better; ★ is the best fit"]] });
  chart.add("image", { ...chart.inner, href: terrain(mapPoints, reach, chart.inner) });
  const [trail, footprints] = [chart.path("trail"), chart.path("footprints")];
  if (best) chart.label("★", best.intercept, best.slope, "middle", "currentColor")("★", best.intercept, best.slope, 4);
  const markers = NAMES.map((name, at) => chart.marker(MODEL_COLOURS[at], 9, name));
  let held;
  chart.drag(scene, (intercept, slope, began) => {
    const away = (at) => Math.hypot(...[intercept, slope].map((value, axis) => (value - clamp(guessOf(at)[axis], -reach[axis], reach[axis])) / reach[axis]));
    if (began) held = Number(away(1) < away(0));
    return setGuess(held, [snap(intercept, steps[0]), snap(slope, steps[1])]);
  });
  return {
    node: chart.node,
    draw(stops) {
      markers.forEach((marker, at) => marker(...guessOf(at)));
      trail.through(stops.map((stop) => stop.intercept), stops.map((stop) => stop.slope));
      place(footprints.node, { d: stops.map((stop) => `${chart.through([stop.intercept], [stop.slope])}h0`).join("") });
    },
  };
}

function outcomeBars(rows, xName) {
  const count = rows.x.length;
  const chart = plot({ name: "The probability that each model gave to each row's outcome", width: 310, height: 215, x: [0, count], y: [0, 1], xTitle: `Rows, by ${xName}`, yTitle: "Taller is better", xTicks: [], yTicks: [0, 0.5, 1], legend: GUESSES });
  if (count <= 8) rows.x.forEach((value, at) => chart.label("", 0, 0, "middle")(figure(value, 3), at + 0.5, 0, 15));
  const bars = MODEL_COLOURS.map((colour) => chart.path("area solid", colour));
  return {
    node: chart.node,
    draw: (surprises) =>
      bars.forEach((bar, model) => {
        const edges = rows.x.flatMap((_, at) => [0, 0, 0.36, 0.36].map((edge) => at + 0.12 + 0.4 * model + edge));
        bar.through(edges, surprises[model].flatMap((one) => [0, 1, 1, 0].map((up) => up * Math.max(Math.exp(-one), 0.006))));
      }),
  };
}

function stepText({ halvings, pulled_in: pulledIn }) {
  if (pulledIn) return "too flat out there, so pulled in towards zero";
  return halvings ? `Newton's step, halved ${["once", "twice"][halvings - 1] ?? `${halvings} times`}` : "Newton's step";
}

const mount = lesson((picture, scene) => {
  const { along, origin, points, rows, size, reach, steps, best } = picture;
  const xName = origin ? `(${along.name} ${origin < 0 ? "+" : "−"} ${figure(Math.abs(origin), 12)})` : along.name;
  const guessOf = (at) => [scene.state[`intercept${NAMES[at]}`], scene.state[`slope${NAMES[at]}`]];
  const setGuess = (at, [intercept, slope]) => ({ [`intercept${NAMES[at]}`]: intercept, [`slope${NAMES[at]}`]: slope, walk: -1 });

  const x = padded(along.low - origin, along.high - origin, 0.08);
  const chart = plot({ name: "The two models' curves over the rows", width: 350, height: 215, x, y: [-0.08, 1.08], xTitle: origin ? xName : along.label, yTitle: `P(${scene.classes[1]})`, yTicks: [0, 0.5, 1], legend: [...GUESSES.map((guess) => [...guess, ""]), ...classLegend(scene)] });
  chart.dots(points);
  const curves = MODEL_COLOURS.map((colour) => chart.path("curve", colour));
  const [bars, map] = [outcomeBars(rows, xName), penaltyMap(picture, scene, guessOf, setGuess)];
  const panel = (title, { node }) => html("div", { class: "panel", style: node.getAttribute("style") }, html("b", {}, title), node);

  const cards = NAMES.map((name, at) => {
    const equation = html("span", { class: "equation" });
    const tiles = [["Likelihood (raise it)", "likelihood"], ["Negative log-likelihood", "penalty"], ["Deviance (lower it)", "deviance"]].map(([label, id]) => tile(label, `${id}${name}`));
    const sliders = ["Intercept", "Slope"].map((label, axis) => {
      const key = `${label.toLowerCase()}${name}`;
      return control(scene, { label, name: `${label} of ${name}`, key, range: [-reach[axis], reach[axis]], step: steps[axis], digits: 6, write: (value) => ({ [key]: value, walk: -1 }) });
    });
    const walk = button("Walk to the best fit", () => scene.jump({ walk: at }), { "aria-label": `Walk to the best fit from ${name}` });
    const header = html("header", {}, html("b", {}, dot(MODEL_COLOURS[at]), name), equation, walk);
    return { equation, tiles, node: html("div", { class: "card", style: `--tint:${MODEL_COLOURS[at]}` }, header, sliders, box("scores", tiles.map(({ node }) => node))) };
  });

  const working = table("Row by row", [xName, "Outcome", ...NAMES.flatMap((name, at) => [[dot(MODEL_COLOURS[at]), `${name}: P(event)`], "P(its outcome)", "−ln of that"])]);
  const log = table("Newton's steps", ["Step", "How", "Intercept", "Slope", "Negative log-likelihood"]);
  const unlisted = size - sum(rows.weight);
  let walked = { model: 0, stops: [] };

  function showWorking(surprises, penalties) {
    const lines = rows.x.map((value, row) => {
      const times = rows.weight[row] > 1 ? ` × ${whole(rows.weight[row])}` : "";
      const cells = surprises.flatMap((ones, at) => [chance(sigmoid(guessOf(at)[0] + guessOf(at)[1] * value)), chance(Math.exp(-ones[row])), figure(ones[row]) + times]);
      return [figure(value, 7), scene.classes[rows.y[row]] + times, ...cells];
    });
    const rest = penalties.map((penalty, at) => Math.max(penalty - penaltyOf(guessOf(at), rows), 0));
    if (unlisted) lines.push([`${whole(unlisted)} more rows`, "", ...rest.flatMap((penalty) => ["", likelihoodText(penalty, 3), figure(penalty)])]);
    lines.push(["All rows", "", ...penalties.flatMap((penalty) => ["", `product ${likelihoodText(penalty, 3)}`, `sum ${figure(penalty)}`])]);
    working.show(lines, lines.length - 1);
  }

  function verdict(penalties) {
    const lead = Number(penalties[1] < penalties[0]);
    const standing = figure(penalties[0], 7) === figure(penalties[1], 7) ? "A and B fit equally well" : `Model ${NAMES[lead]} fits better`;
    if (!best) return `${standing}. No fit is best here: ${along.name} separates the outcomes, so a steeper curve always wins.`;
    if (Math.abs(penalties[lead] - best.penalty) < 1e-7 * best.penalty) return `${NAMES[lead]} has reached the best fit, ${formula([best.intercept, best.slope], [xName], 6)}. No other intercept and slope do better.`;
    return `${standing}, with a negative log-likelihood of ${figure(penalties[lead])}. The lowest possible, at the star, is ${figure(best.penalty)}.`;
  }

  return {
    nodes: [
      box("row", panel("Their curves", chart), panel("Probability given to what happened", bars), panel("Drag A or B: stronger green fits better", map)),
      box("row", cards.map(({ node }) => node)),
      box("ledger", working.node),
      log.node,
      note(
        unlisted > 0 && `The bars and the table show ${rows.x.length} rows spread along ${along.name}; the totals are of all ${whole(size)}. `,
        points.pooled ? "The dots, the map and the scores during a drag pool neighbouring rows; on release the scores are exact." : picture.mapPoints.pooled && "The map's shading pools neighbouring rows.",
      ),
    ],
    draw(exact) {
      if (exact?.walk) {
        walked = { model: scene.state.walk, stops: exact.walk };
        return scene.play(exact.walk.map((stop) => [setGuess(walked.model, [stop.intercept, stop.slope]), 650]));
      }
      const reached = walked.stops.findIndex((stop) => String([stop.intercept, stop.slope]) === String(guessOf(walked.model)));
      const stops = walked.stops.slice(0, reached + 1);
      const penalties = exact?.penalties ?? NAMES.map((_, at) => penaltyOf(guessOf(at), points));
      const surprises = NAMES.map((_, at) => rows.x.map((value, row) => surprise(guessOf(at), value, rows.y[row])));
      const about = !exact && points.pooled ? "≈ " : "";
      cards.forEach(({ equation, tiles }, at) => {
        const [intercept, slope] = guessOf(at);
        curves[at].of((value) => sigmoid(intercept + slope * value));
        setText(equation, `log-odds = ${formula([intercept, slope], [xName])}`);
        [likelihoodText(penalties[at], 7), figure(penalties[at], 7), figure(2 * penalties[at], 7)].forEach((text, which) => tiles[which].show(about + text));
      });
      bars.draw(surprises);
      map.draw(stops);
      showWorking(surprises, penalties);
      log.node.hidden = !stops.length;
      log.show(stops.map((stop, at) => [String(at), at ? stepText(stop) : `${NAMES[walked.model]}'s guess`, ...[stop.intercept, stop.slope, stop.penalty].map((value) => figure(value, 7))]));
      const walking = reached > 0 && reached < walked.stops.length - 1;
      scene.say(walking ? `Step ${reached}: ${stepText(stops[reached])}. The negative log-likelihood falls to ${figure(stops[reached].penalty, 7)}.` : verdict(penalties));
    },
  };
});
