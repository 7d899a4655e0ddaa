// Scores one case from what `what_if_data` sends. It mirrors core/design/coding.py.

function normalProbability(z) {
  if (Math.abs(z) > 7) return Number(z > 0);
  let sum = z;
  for (let term = z, odd = 3; Math.abs(term) > 1e-17 * Math.abs(sum); odd += 2) sum += term *= (z * z) / odd;
  return 0.5 + (sum * Math.exp((-z * z) / 2)) / Math.sqrt(2 * Math.PI);
}

const TO_PROBABILITY = {
  "log-odds": (linear) => 1 / (1 + Math.exp(-linear)),
  "z-score": normalProbability,
  probability: (linear) => linear,
};

// Any other scale's curve, by cubic Hermite interpolation.
const interpolated = ({ furthest, heights, slopes }) => (linear) => {
  const gap = (2 * furthest) / (heights.length - 1);
  const place = (Math.min(Math.max(linear, -furthest), furthest) + furthest) / gap;
  const at = Math.min(Math.floor(place), heights.length - 2);
  const [t, rise] = [place - at, heights[at + 1] - heights[at]];
  return heights[at] + t * rise + t * (1 - t) * ((1 - t) * (gap * slopes[at] - rise) - t * (gap * slopes[at + 1] - rise));
};

const BASES = {
  "": (x) => [x],
  log: (x) => [Math.log(x)],
  sqrt: (x) => [Math.sqrt(x)],
  power: (x, { order }) => [x ** order],
  poly(x, { centres, norms }) {
    const powers = [1];
    centres.forEach((centre, degree) => powers.push((x - centre) * powers[degree] - (degree && (norms[degree] / norms[degree - 1]) * powers[degree - 1])));
    return powers.map((power, degree) => power / Math.sqrt(norms[degree])).slice(1);
  },
  ns(x, { low, high, starts, cubics }) {
    const unit = (x - low) / (high - low);
    const piece = starts.slice(1).filter((start) => start <= unit).length;
    return cubics.map((column) => column[piece].reduceRight((sum, multiple) => sum * (unit - starts[piece]) + multiple, 0));
  },
};

// A variable's columns. A level that the model never saw gives NaN, never the reference.
function codeVariable(variable, value) {
  const { transform, codes, levels, edges, starts, size, weights } = variable;
  if (!codes) return BASES[transform](Number(value), variable);
  const code = codes[levels ? levels.findIndex((level) => (typeof value === "number" ? Number(level) : level) === value) : (edges ?? starts).filter((edge) => (edges ? edge < value : edge <= value)).length];
  if (weights) return [weights[isMissing(value) ? variable.gap : code] ?? NaN];
  return Array.from({ length: size }, (_, at) => (code >= 0 ? Number(at === code) : NaN));
}

// `fault` is the place in `values` of the input or made column that the model cannot use, if there is one.
function scoreCase(model, inputs) {
  const values = withMade(model.made, inputs);
  const coded = model.variables.map((variable) => codeVariable(variable, values[variable.input]));
  const fault = model.variables.find((_, at) => !coded[at].every(Number.isFinite))?.input;
  const row = model.columns.map(({ parts }) => parts.reduce((product, [variable, at]) => product * coded[variable][at], 1));
  const parts = model.groups.map(() => 0);
  model.columns.forEach(({ group, slope, mean }, at) => group !== null && (parts[group] += slope * (row[at] - mean)));
  // A known group adds its own intercept, as the last part. A new one has the curve that averages over all.
  const { known } = model;
  const own = known ? known.names.indexOf(String(values[known.input])) : -1;
  if (own >= 0) parts[parts.length - 1] = known.intercepts[own];
  const linear = fault === undefined ? parts.reduce((sum, part) => sum + part, model.average) : NaN;
  const centred = model.columns.map(({ centre }, at) => row[at] - centre);
  const gradient = own >= 0 ? known.gradients[own].map((slope, at) => slope + (centred[at] ?? 0)) : centred.concat(model.pull ? interpolated(model.pull)(linear) : []);
  const along = (axis) => gradient.reduce((sum, value, at) => sum + value * (model.reach[at][axis] ?? 0), 0);
  const reach = model.reach ? Math.hypot(...gradient.map((_, axis) => along(axis))) : NaN;
  const half = own >= 0 ? Math.hypot(known.narrowing * reach, known.spreads[own]) : reach;
  const [low, exact, high] = [linear - half, linear, linear + half].map(model.curve && own < 0 ? interpolated(model.curve) : TO_PROBABILITY[model.scale]);
  // Rounded as in Python, so that a probability of exactly a half is on the same side of 0.5.
  const probability = Math.abs(exact - 0.5) < 0.499 ? Number(exact.toFixed(12)) : exact;
  return { values, fault, parts, linear, probability, low, high };
}
