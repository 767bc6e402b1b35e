// What every other script uses. report.html joins them all, in order, into one module.

const $ = (selector) => document.querySelector(selector);
const $$ = (selector) => [...document.querySelectorAll(selector)];
const stored = (id) => JSON.parse(document.getElementById(id).textContent);
const number = (value) => value.toLocaleString("en", { maximumFractionDigits: 1 });
const subject = stored("subject");

// Tables are stored by column, which takes half the space.
function rowsOf(columns) {
  const fields = Object.keys(columns);
  const row = (_, index) => Object.fromEntries(fields.map((field) => [field, columns[field][index]]));
  return fields.length ? columns[fields[0]].map(row) : [];
}

// Strings become text nodes, never markup.
function element(name, className, ...children) {
  const made = Object.assign(document.createElement(name), { className });
  made.append(...children);
  return made;
}
