// From cutoff to ROC: the curve drawn as the cutoff falls, over the square of all pairs.

const MOST_RULED = 60;

const mount = lesson(({ points, events, nonEvents, curve, thinned, steps, all, auc }, scene) => {
  const last = steps.tp.length - 1;
  const strip = plot({ name: "The rows by their probability, and the cutoff", width: 570, height: 250, x: [-0.015, 1.015], y: [-0.55, 1.55], xTitle: "The probability that the model gives each row", yTitle: "", yTicks: [], legend: [...classLegend(scene), [MODEL_COLOURS[0], "Cutoff", ""]] });
  const flagged = strip.path("area", MODEL_COLOURS[0]);
  const dots = strip.dots(points, { shake: 0.33 });
  strip.label("predicted events →", 1, 0.45, "end", MODEL_COLOURS[0]);
  const line = strip.path("curve", MODEL_COLOURS[0]);
  const handle = strip.marker(MODEL_COLOURS[0], 8);
  strip.drag(scene, (value) => ({ cutoff: snap(clamp(value, 0, 1), 1 / last) }));

  const ends = [0, 0.5, 1];
  const square = plot({ name: "The ROC curve so far", width: 420, height: 400, x: [0, 1], y: [0, 1], xTitle: "Share of non-events mistaken (1 − specificity)", yTitle: "Share of events found (sensitivity)", xTicks: ends, yTicks: ends, legend: [[MODEL_COLOURS[0], "Down to the cutoff", ""], ["var(--ll-soft)", "The whole curve", "4 4"]] });
  const area = square.path("area", MODEL_COLOURS[0]);
  const ruled = Math.max(events, nonEvents) <= MOST_RULED;
  if (ruled) {
    square.node.querySelectorAll(".grid").forEach((grid) => grid.remove());
    const rules = [spaced(0, 1, nonEvents).map((at) => square.through([at, at], [0, 1])), spaced(0, 1, events).map((at) => square.through([0, 1], [at, at]))];
    square.add("path", { class: "grid", d: rules.flat().join("") });
  }
  const trace = (path, fp, tp) => path.through(fp.map((count) => count / nonEvents), tp.map((count) => count / events));
  trace(square.path("guide"), curve.fp, curve.tp);
  const drawn = square.path("curve", MODEL_COLOURS[0]);
  square.node.append(drawn.node);
  const pen = square.marker(MODEL_COLOURS[0]);

  const slider = control(scene, { label: "Cutoff", key: "cutoff", range: [0, 1], step: 1 / last, limits: [0, 1] });
  const sweep = button("Sweep from 1 to 0", () => scene.play(spaced(last, 0, last).map((step) => [{ cutoff: Math.round(step) / last }, 35])));
  const tiles = [tile("Events found: steps up", "sensitivity", CLASS_COLOURS[1]), tile("Non-events mistaken: steps right", "alarms", CLASS_COLOURS[0])];
  const pairs = [tile("Shaded so far", "shaded"), tile("AUC: the whole area under the curve", "auc")];
  const total = events * nonEvents;
  const counted = ({ right, tied }) => `${whole(right)} pairs in the right order${tied ? ` + half of ${whole(tied)} ties` : ""}`;
  pairs[1].show(auc.toFixed(3), `${counted(all)}, out of ${whole(events)} events × ${whole(nonEvents)} non-events = ${whole(total)} pairs`);

  return {
    nodes: [
      box("row", box("wide", legend([CLASS_COLOURS[1], `Event: ${scene.classes[1]}`], [CLASS_COLOURS[0], `Non-event: ${scene.classes[0]}`]), strip.node, box("row", slider, sweep), box("row", tiles.map(({ node }) => node))), square.node),
      box("row", pairs.map(({ node }) => node)),
      note(ruled && "Each cell of the square is one event paired with one non-event. ", pooledNote(points), thinned && "The curve is drawn through some of its corners; the counts are exact."),
    ],
    draw(exact) {
      const { cutoff } = scene.state;
      const now = exact ?? Object.fromEntries(Object.entries(steps).map(([name, counts]) => [name, counts[Math.round(cutoff * last)]]));
      flagged.through([cutoff, 2, 2, cutoff], [-1, -1, 2, 2]);
      line.through([cutoff, cutoff], [-1, 2]);
      handle(cutoff, 0.5);
      dots.forEach((one, at) => one.classList.toggle("faint", points.x[at] < cutoff));
      const passed = curve.tp.filter((tp, at) => tp + curve.fp[at] <= now.tp + now.fp).length;
      const [fp, tp] = ["fp", "tp"].map((name) => [...curve[name].slice(0, passed), now[name]]);
      trace(drawn, fp, tp);
      trace(area, [...fp, now.fp], [...tp, 0]);
      pen(now.fp / nonEvents, now.tp / events);
      tiles[0].show(formatShare(now.tp / events), `${whole(now.tp)} / ${whole(events)}`);
      tiles[1].show(formatShare(now.fp / nonEvents), `${whole(now.fp)} / ${whole(nonEvents)}`);
      pairs[0].show(((now.right + now.tied / 2) / total).toFixed(3), `${counted(now)}, out of ${whole(total)}`);
      scene.say(`A cutoff of ${cutoff} predicts the event for ${whole(now.tp)} of the ${whole(events)} events and ${whole(now.fp)} of the ${whole(nonEvents)} non-events. That is one point of the curve.`);
    },
  };
});
