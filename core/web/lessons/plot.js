// Axes to draw in, in the data's own units.

const LEAST_SCALE = 0.8;

function ticksOf([low, high], most) {
  const unit = 10 ** Math.floor(Math.log10((high - low) / most));
  const step = unit * [1, 2, 5, 10].find((size) => (high - low) / (unit * size) <= most);
  const first = Math.ceil(low / step - 1e-9);
  return Array.from({ length: Math.floor(high / step + 1e-9) - first + 1 }, (_, at) => snap((first + at) * step, step));
}

function padded(low, high, share) {
  const margin = (high - low || 1) * share;
  return [low - margin, high + margin];
}

// Sliders count their steps from their lower end, so that end must be a round number.
const onSteps = (range, step) => range.map((end) => snap(end, step));

function place(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return node;
}

// `legend` is for the downloaded picture: [colour, text], and a line's dashes.
function plot({ name, width, height, x, y, xTitle, yTitle, xTicks, yTicks, yText = (tick) => figure(tick, 10), legend }) {
  // Shrinking would shrink the text too, so a plot that lacks room is drawn narrower.
  if (LEAST_SCALE * width > room) [width, height] = [room, Math.min(height, room)];
  const [left, top, right, bottom] = [52, 8, width - 12, height - 36];
  const within = (pixel) => clamp(pixel, -1e4, 1e4);
  const toX = (value) => within(left + ((right - left) * (value - x[0])) / (x[1] - x[0]));
  const toY = (value) => within(bottom - ((bottom - top) * (value - y[0])) / (y[1] - y[0]));
  const short = (text, space) => (text.length > space / 6 ? `${text.slice(0, space / 6 - 1)}…` : text);
  const inner = { x: left, y: top, width: right - left, height: bottom - top };
  const clipped = svg("svg", { ...inner, viewBox: Object.values(inner).join(" ") });
  const node = svg(
    "svg",
    { class: "plot", viewBox: `0 0 ${width} ${height}`, style: `flex:${width} 1 ${LEAST_SCALE * width}px`, role: "img", tabindex: 0, "aria-label": name },
    (xTicks ?? ticksOf(x, Math.max(4, width / 85))).map((tick) => [
      svg("path", { class: "grid", d: `M${toX(tick)} ${top}V${bottom}` }),
      svg("text", { x: toX(tick), y: bottom + 17, "text-anchor": "middle" }, figure(tick, 10)),
    ]),
    (yTicks ?? ticksOf(y, Math.max(4, height / 45))).map((tick) => [
      svg("path", { class: "grid", d: `M${left} ${toY(tick)}H${right}` }),
      svg("text", { x: left - 6, y: toY(tick) + 4, "text-anchor": "end" }, yText(tick)),
    ]),
    svg("text", { x: (left + right) / 2, y: height - 4, "text-anchor": "middle" }, short(xTitle, width - 50)),
    svg("text", { transform: `translate(11 ${(top + bottom) / 2}) rotate(-90)`, "text-anchor": "middle" }, short(yTitle, height - 20)),
    clipped,
  );
  node.legend = legend;
  const add = (tag, attributes, parent = clipped) => parent.appendChild(svg(tag, attributes));
  const chart = {
    node, toX, toY, add, inner,
    through: (xs, ys) => pathThrough(xs, ys, toX, toY),

    path(kind, colour) {
      const path = add("path", { class: kind, style: colour && `--tint:${colour}` });
      return {
        node: path,
        through: (xs, ys) => place(path, { d: chart.through(xs, ys) }),
        of(height) {
          const xs = spaced(...x, 240);
          this.through(xs, xs.map(height));
        },
      };
    },

    band(kind, [x0, x1], [y0, y1]) {
      add("path", { class: kind, d: `${chart.through([x0, x1, x1, x0], [y0, y0, y1, y1])}z` });
    },

    label(text, atX, atY, anchor = "start", colour = undefined) {
      const label = add("text", { class: "label", "text-anchor": anchor, style: colour && `fill:${colour}` }, node);
      const move = (words, newX, newY, down = 0) => setText(place(label, { x: toX(newX), y: toY(newY) + down }), words);
      move(text, atX, atY);
      return move;
    },

    // A dot that stays at the edge, hollow, when its place is out of view.
    marker(colour, radius = 7, letter = "") {
      const group = add("g", { class: "marker", style: `--tint:${colour}` }, node);
      group.append(svg("circle", { r: radius }), svg("text", { y: 4, "text-anchor": "middle" }, letter));
      return (atX, atY) => {
        const [px, py] = [clamp(toX(atX), left, right), clamp(toY(atY), top, bottom)];
        place(group, { transform: `translate(${px} ${py})` }).classList.toggle("beyond", Math.hypot(px - toX(atX), py - toY(atY)) > 0.5);
      };
    },

    // Rows as dots whose area grows with their count. Many dots are shaken apart by up to `shake`.
    dots(points, { height = (outcome) => outcome, shake = 0.035, colour } = {}) {
      const [count, mean] = [points.x.length, sum(points.weight) / points.x.length];
      const radius = count > 200 ? 2.4 : count > 40 ? 3.6 : 5.5;
      return points.x.map((value, at) =>
        add("circle", {
          class: count > 40 ? "row many" : "row",
          cx: toX(value),
          cy: toY(height(points.y[at]) + (count > 12 ? shake * (((at * 0.618034) % 1) * 2 - 1) : 0)),
          r: radius * clamp(Math.sqrt(points.weight[at] / mean), 0.6, 2.5),
          fill: colour ?? CLASS_COLOURS[points.y[at]],
        }),
      );
    },

    // `changes(x, y, began)` gives the state for the pointer's place.
    drag(scene, changes) {
      const follow = (event, began) => {
        const at = new DOMPoint(event.clientX, event.clientY).matrixTransform(node.getScreenCTM().inverse());
        const [across, up] = [clamp((at.x - left) / inner.width, 0, 1), clamp((bottom - at.y) / inner.height, 0, 1)];
        scene.move(changes(x[0] + across * (x[1] - x[0]), y[0] + up * (y[1] - y[0]), began));
      };
      node.classList.add("draggable");
      node.onpointerdown = (event) => {
        node.setPointerCapture(event.pointerId);
        follow(event, true);
      };
      node.onpointermove = (event) => node.hasPointerCapture(event.pointerId) && follow(event, false);
      node.onlostpointercapture = scene.commit;
    },
  };
  return chart;
}
