// The rows that show a followed word in the charts: its history, its trail on the map, its path in the tree.

const TRAIL = 12;

function historyRows(index, { word, history }) {
  const names = new Map();
  const known = timeline.frames.flatMap((frame, snapshot) => {
    if (!history[snapshot]) return [];
    const { category, count } = history[snapshot];
    const { words, generation } = categoryIn(frame, category);
    // A number that a merge freed is a later category's.
    const identity = `${category} ${generation}`;
    names.set(identity, category < 0 ? "No category" : `${category}: ${words.slice(0, 3).join(", ")}`);
    return [{ snapshot, x: frame.tokens, at: placeLabel(frame), identity, count, now: snapshot === index }];
  });
  const said = known.length && firstUses.has(word) ? [{ said: true, x: firstUses.get(word).tokens }] : [];
  return [...known.map((row) => ({ ...row, category: names.get(row.identity) })), ...said];
}

function trailRows(index, { word, history }) {
  const steps = [];
  for (let step = 0; step < TRAIL && history[index - step]; step++) {
    const { x, y } = history[index - step];
    steps.push({ x, y, step, word });
  }
  return steps;
}

function treeRows(tree, index, { word, history }) {
  const fixed = rowsOf(tree.rows);
  const isOwn = (tip, frame) => tip.part === "tip" && tip.category === history[frame]?.category;
  const tips = rowsOf(tree.tips[index]).map((tip) => {
    const { words } = categoryIn(timeline.frames[index], tip.category);
    if (!isOwn(tip, index)) return { ...tip, word: words[0] };
    return { ...tip, followed: true, text: [...new Set([word, ...words.slice(0, 3)])].join(", ") };
  });
  const stops = history.slice(0, index + 1).map((_, frame) => rowsOf(tree.tips[frame]).find((tip) => isOwn(tip, frame)));
  return [...fixed, ...tips, ...pathThrough(stops, tree.parents, fixed)];
}

// The path keeps to the bands while the word stays in its category or in one that split from it.
// Where the word moved, or its category merged, the path goes straight across.
function pathThrough(stops, parents, rows) {
  const outlines = rows.filter((row) => row.part === "band");
  let stretch = 0;
  return stops.flatMap((stop, frame) => {
    if (!stop) return [];
    const before = stops[frame - 1];
    const point = ({ x, y }) => ({ part: "path", x, y, stretch });
    const line = new Set();
    for (let band = stop.band; band !== null; band = parents[band]) line.add(band);
    if (before && line.has(before.band)) {
      const between = outlines.filter((row) => line.has(row.band) && before.x < row.x && row.x < stop.x);
      return [...between, stop].map(point);
    }
    stretch += 1;
    const move = before ? [before, stop].map((end) => ({ ...point(end), part: "move" })) : [];
    return [...move, point(stop)];
  });
}
