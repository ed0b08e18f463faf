// Shows some HTML, and returns where the ink of its text lies. Markup that it understands:
//   class="art"  not text, whatever characters it is drawn with
//   class="cell" no line of text runs into or out of it; the same holds for table cells
//   data-fit     its font is resized, so that it fills this share of its parent
//   data-fit-path SVG text that shrinks to this share of the path before it
//   data-turn    a CSS transform, applied once its text has been measured
//   data-stack   its letters, one under the other, are one word
//   data-word    a drawing of this word, cropped to its ink
async (html) => {
  const page = document.body;
  page.innerHTML = html;
  const all = (selector) => [...page.querySelectorAll(selector)];
  const pen = new OffscreenCanvas(1, 1).getContext("2d");
  const range = document.createRange();
  const edges = (r) => [r.left, r.top, r.right, r.bottom];
  const once = (compute) => {
    const known = new Map();
    return (key) => (known.has(key) || known.set(key, compute(key)), known.get(key));
  };

  const sizes = all("[data-fit]").map((element) => {
    const { a, b, c, d } = new DOMMatrix(element.dataset.turn);
    const [w, h, room] = [element.offsetWidth, element.offsetHeight, element.parentNode];
    const across = room.clientWidth / (Math.abs(a * w) + Math.abs(c * h));
    const down = room.clientHeight / (Math.abs(b * w) + Math.abs(d * h));
    const size = parseFloat(getComputedStyle(element).fontSize);
    return [element, size * Math.min(across, down) * element.dataset.fit];
  });
  for (const [element, size] of sizes) element.style.fontSize = `${size}px`;

  for (const text of all("[data-fit-path]")) {
    const room = text.previousElementSibling.getTotalLength() * text.dataset.fitPath;
    const shrink = Math.min(1, room / text.getComputedTextLength());
    text.style.fontSize = `${parseFloat(text.style.fontSize) * shrink}px`;
  }

  // What an element's text is clipped to, and how it will be transformed.
  const frameOf = once((element) => {
    if (element === page) return { clip: [-1e4, -1e4, 1e4, 1e4], matrix: new DOMMatrix() };
    let { clip, matrix } = frameOf(element.parentElement);
    if (element.dataset.turn) {
      const r = element.getBoundingClientRect();
      const [x, y] = [r.x + r.width / 2, r.y + r.height / 2];
      matrix = matrix.translate(x, y).multiply(new DOMMatrix(element.dataset.turn));
      matrix = matrix.translate(-x, -y);
    }
    if (getComputedStyle(element).overflowX !== "visible") {
      const own = edges(element.getBoundingClientRect());
      clip = clip.map((edge, i) => (i < 2 ? Math.max : Math.min)(edge, own[i]));
    }
    return { clip, matrix };
  });

  const groups = [];
  const groupOf = once((element) => {
    const { clip, matrix: m } = frameOf(element);
    return groups.push({ clip, matrix: [[m.a, m.c, m.e], [m.b, m.d, m.f], [0, 0, 1]] }) - 1;
  });
  const cell = "td,th,.cell,[data-turn],[data-fit],[data-stack],[style*=overflow],textPath,body";

  const ink = (text, rect, em, tracking, vertical) => {
    if (vertical) {
      const x = (rect.left + rect.right) / 2;
      const blank = tracking + (/[、。，．」』）]$/.test(text) ? 0.55 : 0.04) * em;
      return [[x - 0.47 * em, rect.top + 0.04 * em, x + 0.47 * em, rect.bottom - blank], x];
    }
    const m = pen.measureText(text);
    const y = rect.top + m.fontBoundingBoxAscent;
    const [left, right] = [rect.left - m.actualBoundingBoxLeft, rect.left + m.actualBoundingBoxRight];
    return [[left, y - m.actualBoundingBoxAscent, right, y + m.actualBoundingBoxDescent], y];
  };

  // A run without spaces, cut wherever it wraps to the next line.
  const fragments = (node, start, end, vertical) => {
    const select = (from, to) => (range.setStart(node, from), range.setEnd(node, to), range);
    const rects = select(start, end).getClientRects();
    if (rects.length < 2) return rects.length ? [[node.data.slice(start, end), rects[0]]] : [];
    const [cuts, side] = [[start], vertical ? "left" : "top"];
    let previous = rects[0][side];
    for (let i = start + 1; i < end; i++) {
      const rect = [...select(i, i + 1).getClientRects()].at(-1);
      if (rect && Math.abs(rect[side] - previous) > 3) cuts.push(i), (previous = rect[side]);
    }
    return cuts.map((from, n) => {
      const to = cuts[n + 1] ?? end;
      return [node.data.slice(from, to), select(from, to).getBoundingClientRect()];
    });
  };

  // Points along the top of a word on a path, and back along its bottom.
  const outline = (element, start, text, em, margin) => {
    const m = pen.measureText(text);
    const [top, bottom, last] = [[], [], text.length - 1];
    const steps = Math.min(text.length, 7);
    for (let step = 0; step <= steps; step++) {
      const at = Math.round((step * text.length) / steps);
      const index = start + Math.min(at, last);
      const p = element[at > last ? "getEndPositionOfChar" : "getStartPositionOfChar"](index);
      const turns = [start + Math.max(at - 1, 0), index].map(
        (i) => (element.getRotationOfChar(i) * Math.PI) / 180,
      );
      const angle = Math.atan2(...[Math.sin, Math.cos].map((f) => f(turns[0]) + f(turns[1])));
      const along = at === 0 ? -margin : at > last ? margin - parseFloat(pen.letterSpacing) : 0;
      const place = element.getScreenCTM().translate(p.x, p.y).rotate((angle * 180) / Math.PI);
      const point = (y) => new DOMPoint(along, y).matrixTransform(place);
      top.push(point(-m.actualBoundingBoxAscent - margin));
      bottom.unshift(point(m.actualBoundingBoxDescent + margin));
    }
    return [...top, ...bottom].map((p) => [p.x, p.y]);
  };

  const pieces = [];
  const walker = document.createTreeWalker(page, NodeFilter.SHOW_TEXT);
  let spaced = true;
  while (walker.nextNode()) {
    const [node, element] = [walker.currentNode, walker.currentNode.parentElement];
    const glued = !spaced;
    spaced = /\s$/.test(node.data);
    if (!node.data.trim() || element.closest(".art,style")) continue;
    range.selectNode(node);
    const onPath = element.localName === "textPath";
    if (!onPath && range.getBoundingClientRect().top > innerHeight * 1.2) continue;
    const style = getComputedStyle(element);
    const [em, tracking] = [parseFloat(style.fontSize), parseFloat(style.letterSpacing) || 0];
    const vertical = style.writingMode !== "horizontal-tb";
    const stroke = parseFloat(style.webkitTextStrokeWidth) / 2;
    const [group, stacked] = [groupOf(element.closest(cell)), !!element.closest("[data-stack]")];
    pen.font = `${style.fontStyle} ${style.fontWeight} ${em}px ${style.fontFamily}`;
    Object.assign(pen, { letterSpacing: `${tracking}px`, direction: style.direction });
    pen.textAlign = "left";
    for (const { 0: run, index } of node.data.matchAll(/\S+/g)) {
      if (onPath) {
        pieces.push({ text: run, em, group, outline: outline(element, index, run, em, 0.07 * em) });
        continue;
      }
      for (const [text, rect] of fragments(node, index, index + run.length, vertical)) {
        const [box, baseline] = ink(text, rect, em, tracking, vertical);
        pieces.push({
          text, em, group, baseline, vertical, tracking, stacked,
          box: box.map((edge, i) => edge + (i < 2 ? -stroke : stroke) / 2),
          glued: glued && index === 0,
        });
      }
    }
  }
  for (const element of all("[data-word]")) {
    const box = edges(element.getBoundingClientRect());
    const style = getComputedStyle(element);
    pieces.push({
      text: element.dataset.word, em: parseFloat(style.fontSize), box,
      group: groupOf(element.closest(cell)), baseline: box[3] + parseFloat(style.marginBottom),
    });
  }

  for (const element of all("[data-turn]")) element.style.transform = element.dataset.turn;
  await Promise.allSettled(all("img").map((image) => image.decode()));
  return JSON.stringify({ pieces, groups });
}
