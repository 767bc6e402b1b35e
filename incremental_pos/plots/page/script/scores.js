// The charts and tables of scores, which follow the choice of scope, axis and child.

const choices = () => Object.fromEntries(new FormData($("#choices")));
const scoredAges = subject.ages.slice(-1).map((age) => `Input up to age ${age}`);

function scoreFigure([name, variants]) {
  return new Figure(name, () => {
    const { scope, x } = choices();
    const key = [`${scope} ${x}`, `${scope} any`, `any ${x}`].find((each) => each in variants);
    if (!key) return null;
    const { data, ...spec } = variants[key];
    return { spec, rows: rowsOf(data), details: scoredAges, scope: key.startsWith("any") ? "" : scope };
  });
}

const scoreFigures = Object.entries(stored("figures")).map(scoreFigure);

function showTables() {
  for (const part of $$("[data-scope]")) part.hidden = part.dataset.scope !== choices().scope;
  for (const part of $$("[data-child]")) part.hidden = part.dataset.child !== ($("#child-choice")?.value ?? "");
}

function showScores() {
  showTables();
  for (const figure of scoreFigures) figure.draw();
}

$("#choices").addEventListener("change", showScores);
$("#child-choice")?.addEventListener("change", showTables);
