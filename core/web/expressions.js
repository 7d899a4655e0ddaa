// Works out a case's computed columns from what `Recipe` sends. It mirrors core/prepare/expressions/evaluation.py.
// A logical is 1 or 0, and whatever is missing or undefined is NaN.

const isMissing = Number.isNaN;
const ofKnown = (work) => (...values) => (values.some(isMissing) ? NaN : work(...values));
const compared = (holds) => ofKnown((left, right) => Number(holds(left, right)));
const acrossRow = (work) => (...values) => {
  const known = values.filter((value) => !isMissing(value));
  return known.length ? work(known) : NaN;
};
const rowSum = (values) => values.reduce((sum, value) => sum + value, 0);

function roundAsR(x, digits) {
  const unit = Number(`1e${digits}`);
  if (!(Math.abs(x) < 1e15 / unit)) return x;
  const [down, up] = [Math.floor(x * unit) / unit, Math.ceil(x * unit) / unit];
  return x - down < up - x || (x - down === up - x && Math.floor(x * unit) % 2 === 0) ? down : up;
}

// As C's %.15g.
function numberText(x) {
  const [digits, power] = x.toExponential(14).split("e").map(Number);
  if (power >= -4 && power < 15) return String(Number(x.toPrecision(15)));
  return `${digits}e${power < 0 ? "-" : "+"}${String(Math.abs(power)).padStart(2, "0")}`;
}

const OPERATIONS = {
  "+": (x, y) => x + y,
  "-": (x, y) => x - y,
  "*": (x, y) => x * y,
  "/": (x, y) => x / y,
  "^": (x, y) => (x === 1 ? 1 : x ** y),
  "%/%": (x, y) => Math.floor(x / y),
  "%%": (x, y) => x - Math.floor(x / y) * y,
  negate: (x) => -x,
  "==": compared((x, y) => x === y),
  "!=": compared((x, y) => x !== y),
  "<": compared((x, y) => x < y),
  "<=": compared((x, y) => x <= y),
  ">": compared((x, y) => x > y),
  ">=": compared((x, y) => x >= y),
  "&": (x, y) => (x === 0 || y === 0 ? 0 : x && y ? 1 : NaN),
  "|": (x, y) => (x || y ? 1 : x === 0 && y === 0 ? 0 : NaN),
  "!": ofKnown((x) => Number(x === 0)),
  "%in%": (x, ...values) => Number(values.includes(x)),
  "is.na": (x) => Number(isMissing(x)),
  ifelse: (test, yes, no) => (isMissing(test) ? NaN : test ? yes : no),
  ...Object.fromEntries(["log", "log2", "log10", "exp", "sqrt", "abs", "floor"].map((name) => [name, Math[name]])),
  ceiling: Math.ceil,
  round: roundAsR,
  sum: acrossRow(rowSum),
  mean: acrossRow((values) => rowSum(values) / values.length),
  min: acrossRow((values) => Math.min(...values)),
  max: acrossRow((values) => Math.max(...values)),
  paste: (separator, ...parts) => parts.map((part) => (isMissing(part) ? "NA" : part)).join(separator),
  scaled: (x, mean, divisor) => (x - mean) / divisor,
  TRUE: () => 1,
  FALSE: () => 0,
  NA: () => NaN,
  flag: (x) => x,
  list: (...values) => values,
  number: Number,
  numberText: ofKnown(numberText),
  truthText: ofKnown((x) => (x ? "TRUE" : "FALSE")),
  dateText: ofKnown((days) => new Date(days * 86400000).toISOString().slice(0, 19).replace("T", " ").replace(" 00:00:00", "")),
  fill: (x, value) => (isMissing(x) ? value : x),
  pool: ofKnown((level, other, ...kept) => (kept.includes(level) ? level : other)),
  bin: ofKnown((x, edges, ...levels) => levels[edges.filter((edge) => edge < x).length]),
};

function workOut(tree, values) {
  if (!Array.isArray(tree)) return tree;
  const [operation, ...parts] = tree;
  if (operation === "value") return values[parts[0]];
  const found = OPERATIONS[operation](...parts.map((part) => workOut(part, values)));
  return typeof found === "number" && !Number.isFinite(found) ? NaN : found;
}

// The inputs' values, and after them those of the made columns.
function withMade(made, inputs) {
  return made.reduce((values, { tree }) => [...values, workOut(tree, values)], inputs);
}
