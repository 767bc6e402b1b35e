// The cards of the categories, and that of the word that is being followed.

const tagNames = new Map(timeline.tags);
const percent = (share) => `${Math.round(100 * share)}%`;
const fact = (name, ...value) => element("p", "fact", element("small", "", name), element("span", "", ...value));

function wordButtons(words, followed) {
  const button = (word) => element("button", word === followed.word ? "word followed" : "word", word);
  return words.map((word) => Object.assign(button(word), { dir: "auto" }));
}

function tagOf({ tag, purity }, ofWhat = "") {
  if (tag === null) return [];
  const title = tagNames.has(tag) ? `${tagNames.get(tag)} (${tag})` : tag;
  const name = Object.assign(element("span", "tag", tagNames.get(tag) ?? tag), { title });
  return [name, element("span", "purity", percent(purity), ofWhat)];
}

function categoryCards(index, followed) {
  const frame = timeline.frames[index];
  const own = followed.history[index]?.category;
  const ids = timeline.order.filter((id) => categoryIn(frame, id).size);
  return ids.map((id) => {
    const category = categoryIn(frame, id);
    const size = element("small", "", `${number(category.size)} word${category.size === 1 ? "" : "s"}`);
    const head = element("div", "head", element("b", "", `${id}`), ...tagOf(category), size);
    const members = element("div", "members", ...wordButtons(category.words, followed));
    return element("div", id === own ? "category followed" : "category", head, members);
  });
}

function wordFacts(index, followed) {
  const first = followed.history.findIndex(Boolean);
  const use = firstUses.get(followed.word);
  const said = firstUses.size ? [fact("Child first said it", use ? placeLabel(use) : "Never, in these transcripts")] : [];
  if (first < 0) return [element("p", "verdict", whyUnknown()), ...said];
  const firsts = [fact("Learner knew it by", placeLabel(timeline.frames[first])), ...said];
  const entry = followed.history[index];
  if (!entry) return [element("p", "verdict", index < first ? "Not known yet." : "Forgotten at this point."), ...firsts];
  const category = categoryIn(timeline.frames[index], entry.category);
  return [
    fact("Category", element("b", "", entry.category < 0 ? "None" : `${entry.category}`), ...tagOf(category, " of its tokens")),
    category.size && fact("Its commonest words", ...wordButtons(category.words.slice(0, 7), followed)),
    timeline.dimensions && fact("Nearest common words", ...wordButtons(entry.neighbours, followed)),
    fact("Count", number(entry.count)),
    ...firsts,
  ].filter(Boolean);
}

function whyUnknown() {
  if (timeline.complete) return "Not known: no snapshot shown here has this word.";
  const held = `the ${number(timeline.words.length)} words that this page holds`;
  return `Not known here: it is not among ${held}. “incremental-pos inspect” finds any word.`;
}
