// What the page knows of each word, and which word is meant by what was typed.

const timeline = stored("timeline");
const wordNumbers = new Map(timeline.words.map((word, place) => [word, place]));
const firstUses = new Map(rowsOf(timeline.firstUses).map((use) => [use.word, use]));
// A word's number and its category plus 1. With a map, also its x, y and five neighbours.
const ROW_LENGTH = timeline.dimensions ? 9 : 2;
const EMPTY = { tag: null, size: 0, words: [], generation: 0 };
const SUGGESTIONS = 8;

const decoded = (text, Kind) => new Kind(Uint8Array.from(atob(text), (byte) => byte.charCodeAt(0)).buffer);

// Transcripts join the parts of a name or a compound with _ or +, where a reader types a space.
const folded = (text) =>
  text.normalize("NFC").replaceAll("İ", "i").toLowerCase().replaceAll("’", "'").replace(/[\s_+-]+/g, " ").trim();
const unaccented = (text) => folded(text).normalize("NFD").replace(/[\u0300-\u036f]/g, "");

// The commonest words come first, so they win among words that are spelled alike.
const searchable = [...new Set([...timeline.words, ...firstUses.keys()])].map((word) => ({
  word,
  folded: folded(word),
  unaccented: unaccented(word),
}));

function wordMeantBy(text) {
  const typed = text.trim().normalize("NFC");
  const exact = [text, typed].find((form) => wordNumbers.has(form) || firstUses.has(form));
  const wanted = folded(text);
  return exact ?? (wanted && searchable.find((entry) => entry.folded === wanted)?.word || typed);
}

function wordsStartingWith(text) {
  const start = unaccented(text);
  const found = start ? searchable.filter((entry) => entry.unaccented.startsWith(start)) : [];
  return found.slice(0, SUGGESTIONS).map((entry) => entry.word);
}

function categoryIn(frame, id) {
  frame.byNumber ??= new Map(rowsOf(frame.categories).map((category) => [category.number, category]));
  return frame.byNumber.get(id) ?? EMPTY;
}

function lookUp(frame, wordNumber) {
  frame.words ??= { table: decoded(frame.table, Uint16Array), counts: decoded(frame.counts, Float32Array) };
  const { table, counts } = frame.words;
  const row = counts.findIndex((_, index) => table[index * ROW_LENGTH] === wordNumber);
  if (row < 0) return null;
  const [, category, x, y, ...nearest] = table.subarray(row * ROW_LENGTH, (row + 1) * ROW_LENGTH);
  const neighbours = nearest.map((rank) => frame.map.word[rank]).filter((word) => word !== undefined);
  return { category: category - 1, x, y, neighbours, count: counts[row] };
}

// An entry for each frame, which is null where the learner didn't know the word.
function historyOf(word) {
  return wordNumbers.has(word) ? timeline.frames.map((frame) => lookUp(frame, wordNumbers.get(word))) : [];
}

function placeLabel({ age, tokens }) {
  return age ? `Age ${age}, ${number(tokens)} tokens` : `${number(tokens)} tokens`;
}
