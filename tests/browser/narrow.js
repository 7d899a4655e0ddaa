// What is wrong with the text in an element: too small in a chart, cut off, or on top of other text.
(main) => {
  const [faults, boxes, range] = [[], [], document.createRange()];
  const walker = document.createTreeWalker(main, NodeFilter.SHOW_TEXT);
  if (main.scrollWidth > main.clientWidth + 1) faults.push("the page scrolls sideways");
  while (walker.nextNode()) {
    const [node, text] = [walker.currentNode.parentElement, walker.currentNode.data.trim()];
    // A grid is a canvas, with its text kept unseen inside it.
    if (!text || node.closest("canvas") || !node.checkVisibility({ opacityProperty: true, visibilityProperty: true })) continue;
    const style = getComputedStyle(node);
    let upright = true;
    if (node instanceof SVGGraphicsElement) {
      const { a, b } = node.getScreenCTM();
      const size = parseFloat(style.fontSize) * Math.hypot(a, b);
      if (size < 9) faults.push(`${size.toFixed(1)} px: ${text}`);
      upright = Math.abs(a * b) < 0.01; // the boxes of slanted labels overlap where the labels do not
    }
    range.selectNodeContents(walker.currentNode);
    for (const rect of range.getClientRects()) {
      let { left, right, top, bottom } = rect;
      let meant = false; // to be scrolled to, shortened with an ellipsis, or only read aloud
      for (let outer = node; outer !== main.parentElement; outer = outer.parentElement) {
        const around = getComputedStyle(outer);
        if (around.overflowX === "visible" || around.display === "inline" && !(outer instanceof SVGSVGElement)) continue;
        const edge = outer.getBoundingClientRect();
        const scrolls = outer !== main && /auto|scroll/.test(around.overflowX) && !(node instanceof SVGElement);
        meant ||= scrolls || around.textOverflow === "ellipsis" || edge.width <= 1;
        [left, right] = [Math.max(left, edge.left), Math.min(right, edge.right)];
        if (outer !== main) [top, bottom] = [Math.max(top, edge.top), Math.min(bottom, edge.bottom)];
      }
      if (!meant && (right - left < rect.width - 2 || bottom - top < 0.75 * rect.height)) faults.push(`cut off: ${text}`);
      // A line's box is taller than its letters.
      const slack = 0.2 * Math.min(rect.height, rect.width);
      if (upright) boxes.push({ text, node, left: left + 0.5, right: right - 0.5, top: top + slack, bottom: bottom - slack });
    }
  }
  for (const image of main.querySelectorAll("img[src^='data:image/svg+xml;base64']")) {
    const source = atob(image.src.split(",")[1]);
    const sizes = [...source.matchAll(/font[^;"]*?([\d.]+)px/g)].map((found) => Number(found[1]));
    const size = (Math.min(...sizes) * image.width) / Number(source.match(/viewBox="0 0 ([\d.]+)/)[1]);
    if (size < 9) faults.push(`${size.toFixed(1)} px: ${image.alt}`);
  }
  const shared = (one, other, low, high) => Math.min(one[high], other[high]) - Math.max(one[low], other[low]);
  boxes.forEach((one, at) => {
    for (const other of boxes.slice(0, at)) {
      if (one.node !== other.node && shared(one, other, "left", "right") > 1 && shared(one, other, "top", "bottom") > 1) faults.push(`overlap: ${other.text} | ${one.text}`);
    }
  });
  return [...new Set(faults)];
}
