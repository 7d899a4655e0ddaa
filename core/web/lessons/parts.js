// What every lesson is made of. A lesson's script ends with `const mount = lesson(build)`.
//
// `build(picture, scene)` returns { nodes, draw(exact) }. `scene.state` holds the controls' values.
// `exact` is Python's answer for that very state, or null during a drag, when `draw` works the
// figures out itself.
function lesson(build) {
  return (root, send) => {
    const host = conversation(send);
    let subject, scene, view, shell, latest;

    function draw(exact) {
      for (const control of scene.controls) control.show();
      view.draw(exact);
      shell.dataset.exact = Boolean(exact);
    }

    function begin(data, state) {
      room = roomIn(root);
      subject = data.subject;
      const sentence = html("p", { class: "ll-answer" });
      const own = (scene = {
        state: { ...state },
        classes: data.classes,
        mostTyped: data.mostTyped,
        controls: [],
        moves: 0,
        say: (text) => setText(sentence, text),
        move(changes) {
          own.moves++;
          Object.assign(own.state, changes);
          if (scene === own) draw(null);
        },
        commit: () => scene === own && host.tell({ subject, state: own.state }),
        jump(changes) {
          own.move(changes);
          own.commit();
        },
        // Plays `frames` ([changes, milliseconds to hold them]) until the learner moves something.
        play([[changes, wait], ...later]) {
          if (!later.length) return own.jump(changes);
          own.move(changes);
          const moves = own.moves;
          setTimeout(() => moves === own.moves && root.isConnected && own.play(later), wait);
        },
      });
      view = build(data.picture, scene);
      const task = html("div", { class: "task" }, html("span", {}, html("b", {}, "Try it. "), data.task), button("Reset", () => own.jump(data.start)));
      shell = html("div", { class: "ll-lesson" }, task, sentence, view.nodes);
      root.footnote = scene.footnote;
      root.replaceChildren(shell);
      draw(null);
    }

    function update(data) {
      host.isCurrent((latest = data));
      if (data.subject !== subject) begin(data, data.state);
      else if (room !== roomIn(root)) begin(data, scene.state);
      if (data.answer && Object.keys(scene.state).every((name) => scene.state[name] === data.state[name])) draw(data.answer);
    }

    new ResizeObserver(() => requestAnimationFrame(() => latest && root.isConnected && room !== roomIn(root) && update(latest))).observe(root);
    return { update };
  };
}

// The width that plots are drawn for, in steps. From 800 px up, all fit as they are.
let room;
const roomIn = (root) => clamp(20 * Math.floor((root.clientWidth || 800) / 20), 240, 800);

const MODEL_COLOURS = ["var(--ll-accent)", "var(--second)"];
const CLASS_COLOURS = ["var(--ll-non-event)", "var(--ll-event)"];

const sigmoid = (score) => 1 / (1 + Math.exp(-score));
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const sum = (values) => values.reduce((total, value) => total + value, 0);
const snap = (value, step) => Number((Math.round(value / step) * step).toPrecision(14));
const spaced = (low, high, count) => Array.from({ length: count + 1 }, (_, at) => low + ((high - low) * at) / count);
const whole = (count) => count.toLocaleString("en");
const minus = (text) => text.replaceAll("-", "−");

function timesTenTo(mantissa, exponent) {
  return `${minus(mantissa)} × 10${[...String(exponent)].map((digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[digit] ?? "⁻").join("")}`;
}

// To `digits` significant figures. Python sends null for a number too large to hold.
function figure(value, digits = 4) {
  if (value === null || !Number.isFinite(value)) return "over 10³⁰⁰";
  const [mantissa, exponent] = value.toExponential(digits - 1).split("e").map(Number);
  if (exponent < -5 || exponent > 9) return timesTenTo(String(mantissa), exponent);
  return minus(String(exponent >= digits ? Math.round(value) : Number(value.toPrecision(digits))));
}

// Near 1 the digits that matter are those of the distance from it.
function chance(probability) {
  if (probability > 0.999999) return "almost 1";
  if (probability < 1e-300) return "almost 0";
  return figure(probability, probability > 0.999 ? 6 : probability < 0.01 ? 2 : 3);
}

const signed = (value, digits) => `${value < 0 ? "−" : "+"}${figure(Math.abs(value), digits)}`;
const bracketed = (value, digits) => (value < 0 ? `(${figure(value, digits)})` : figure(value, digits));

// The intercept, then each further coefficient times its name.
function formula([intercept, ...slopes], names, fewest = 4) {
  // A large intercept cancels against the products, so the sum needs more digits to check by hand.
  const digits = fewest + clamp(Math.floor(Math.log10(Math.abs(intercept))), 0, 8);
  return [figure(intercept, digits), ...slopes.map((slope, at) => `${slope < 0 ? "−" : "+"} ${figure(Math.abs(slope), digits)} × ${names[at]}`)].join(" ");
}

const box = (kind, ...children) => html("div", { class: kind }, children);
const button = (label, onclick, attributes = {}) => html("button", { type: "button", onclick, ...attributes }, label);
const note = (...text) => html("p", { class: "ll-note" }, text);
const legend = (...entries) => box("legend", entries.map(([colour, text]) => html("span", {}, dot(colour), text)));
const classLegend = (scene) => [1, 0].map((at) => [CLASS_COLOURS[at], scene.classes[at]]);
const pooledNote = (points) => points.pooled && "There are too many rows to draw, so neighbours share a dot; the figures use every row. ";

// A slider with a box to type in. It edits `state[key]`, unless given `read` and `write`.
// A typed value may lie beyond the slider, as far as `limits`.
function control(scene, { label, name = label, key, range, step, limits, read, write, digits = 7 }) {
  read ??= () => scene.state[key];
  write ??= (value) => ({ [key]: value });
  const [low, high] = limits ?? [-scene.mostTyped, scene.mostTyped];
  const slider = html("input", { type: "range", min: range[0], max: range[1], step, "aria-label": name });
  const typed = html("input", { type: "text", "aria-label": `${name}, typed`, autocomplete: "off" });
  const problem = html("span", { class: "problem", role: "alert" });
  let shown;
  slider.oninput = () => scene.move(write(slider.valueAsNumber));
  slider.onchange = scene.commit;
  typed.onchange = () => {
    const value = Number(typed.value.trim().replace("−", "-").replace(",", ".") || NaN);
    if (value >= low && value <= high) {
      shown = undefined;
      scene.jump(write(value));
    } else setText(problem, `Type a number from ${figure(low, 7)} to ${figure(high, 7)}.`);
  };
  scene.controls.push({
    show() {
      // An answer from Python must not wipe what is being typed.
      if (shown === read()) return;
      slider.value = shown = read();
      typed.value = String(Number(shown.toPrecision(digits)));
      slider.setAttribute("aria-valuetext", typed.value);
      setText(problem, "");
    },
  });
  return box("control", html("span", { title: label }, label), slider, typed, problem);
}

// A headline figure, with the working beneath it.
function tile(name, id, colour) {
  const [value, working] = [html("b", { "data-figure": id }), html("small")];
  return {
    node: box("tile", html("span", {}, colour && dot(colour), name), value, working),
    show(text, below = "") {
      setText(value, text);
      setText(working, below);
    },
  };
}

// A table of text whose first column names the rows.
function table(name, headings) {
  const body = html("tbody");
  const head = html("thead", {}, html("tr", {}, headings.map((heading) => (heading ? html("th", { scope: "col" }, heading) : html("td")))));
  const cell = (text, at) => (at ? html("td", {}, text) : html("th", { scope: "row" }, text));
  return {
    node: html("table", { "aria-label": name }, head, body),
    show: (rows, marked = -1) => body.replaceChildren(...rows.map((row, at) => html("tr", { class: at === marked && "marked" }, row.map(cell)))),
  };
}
