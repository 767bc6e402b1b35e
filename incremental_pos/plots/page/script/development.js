// The slider and the search box, and all that follows them.

const PRINTED_TREE_HEIGHT = 760;
const STEP_MILLISECONDS = 400;
const slider = $("#slider");
const search = $("#search");
let followed = { word: "", history: [] };
let player = null;

// The slider counts the run's own snapshots from 0, and the replayed start below that.
const frameIndex = () => slider.valueAsNumber + timeline.early;

function frameFigure(name, describe, { showsWord = false } = {}) {
  const described = (width) => {
    const index = frameIndex();
    const word = showsWord && followed.history.length ? [`Word “${followed.word}”`] : [];
    return { ...describe(timeline.frames[index], index, width), details: [placeLabel(timeline.frames[index]), ...word] };
  };
  return new Figure(name, described, (datum) => datum.word && choose(datum.word));
}

function describeTree(_, index) {
  const tree = timeline.trees.at(printing ? -1 : 0);
  const height = printing ? Math.min(tree.spec.height, PRINTED_TREE_HEIGHT) : tree.spec.height;
  return { spec: { ...tree.spec, height }, rows: treeRows(tree, index, followed) };
}

function describeHinton(frame, _, width) {
  const { screen, print } = timeline.hinton;
  const { spec } = screen.findLast((layout) => layout.width <= width) ?? screen[0];
  return { spec: printing ? print : spec, rows: rowsOf(frame.hinton) };
}

const describeHistory = (_, index) => ({ spec: timeline.history, rows: historyRows(index, followed) });
const describeMap = (frame, index) => ({ spec: frame.mapSpec, rows: [...rowsOf(frame.map), ...trailRows(index, followed)] });
const wordFigures = Object.entries({ history: describeHistory, tree: describeTree, map: describeMap }).map(
  ([name, describe]) => frameFigure(name, describe, { showsWord: true }),
);
const otherFigures = [
  frameFigure("contexts", (frame) => ({ spec: timeline.contexts, rows: rowsOf(frame.contexts) })),
  frameFigure("hinton", describeHinton),
];

function showWord() {
  const index = frameIndex();
  $("#categories")?.replaceChildren(...categoryCards(index, followed));
  $("#word").hidden = !followed.word;
  $("#word-facts").replaceChildren(element("h3", "", followed.word), ...wordFacts(index, followed));
  for (const figure of wordFigures) figure.draw();
}

function showFrame() {
  const frame = timeline.frames[frameIndex()];
  const heard = `${number(frame.tokens)} tokens`;
  const source = frame.number === null ? "replayed" : `snapshot ${frame.number}`;
  const details = [frame.age && heard, "known" in frame && `${number(frame.known)} words`, source];
  $("#now strong").textContent = frame.age ? `Age ${frame.age}` : heard;
  $("#now small").textContent = details.filter(Boolean).join(" · ");
  slider.ariaValueText = placeLabel(frame);
  for (const place of $$(".at")) place.textContent = placeLabel(frame);
  showWord();
  for (const figure of otherFigures) figure.draw();
}

function follow() {
  const word = wordMeantBy(search.value);
  followed = { word, history: historyOf(word) };
  const others = wordsStartingWith(search.value).filter((other) => other !== word);
  $("#suggestions").replaceChildren(...others.map((other) => new Option(other)));
  showWord();
}

// The controls stay at the top of the window, so the card goes just below them.
function revealWord() {
  const card = $("#word");
  const room = $(".controls").offsetHeight + 16;
  const { top, bottom } = card.getBoundingClientRect();
  if (!card.hidden && (top < room || bottom > innerHeight)) scrollBy(0, top - room);
}

function choose(word) {
  search.value = word;
  follow();
  revealWord();
}

function play(playing) {
  clearInterval(player);
  player = playing ? setInterval(advance, STEP_MILLISECONDS) : null;
  $("#play").textContent = playing ? "Pause" : "Play";
}

function advance() {
  slider.value = slider.value === slider.max ? slider.min : slider.valueAsNumber + 1;
  if (slider.value === slider.max) play(false);
  showFrame();
}

slider.addEventListener("input", () => {
  play(false);
  showFrame();
});
search.addEventListener("input", () => {
  follow();
  revealWord();
});
$("#play").addEventListener("click", () => play(!player));
$("#development").addEventListener("click", ({ target }) => target.matches(".word") && choose(target.textContent));
