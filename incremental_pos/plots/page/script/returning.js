// Back brings the reader to the page as it was left. Browsers restore controls without telling the page,
// so the controls have autocomplete="off", and the page keeps their values in its history entry.

const controls = $$("#choices input, #child-choice, #slider, #search");
const property = (control) => (control.type === "radio" ? "checked" : "value");

function rememberControls() {
  const values = controls.map((control) => control[property(control)]);
  if (JSON.stringify(values) !== JSON.stringify(history.state)) history.replaceState(values, "");
}

if (history.state?.length === controls.length) {
  controls.forEach((control, place) => (control[property(control)] = history.state[place]));
}
// Not on every input: browsers limit how often a page may write its history.
for (const type of ["change", "click", "keyup", "hashchange"]) addEventListener(type, rememberControls);
