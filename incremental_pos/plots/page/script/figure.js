// A chart on the page. It is drawn again when what it shows changes, or the room that it has.

const PRINTED_WIDTH = 680;
const OUT_OF_SIGHT_MILLISECONDS = 150;
const allFigures = [];
let printing = false;

// `data-drawing` counts the jobs that are left, for whatever must wait until the page is at rest.
function countJobs(change) {
  document.body.dataset.drawing = Number(document.body.dataset.drawing) + change;
}

class Figure {
  // `describe(width)` gives the chart as it should be now, or nothing if there is none:
  // its `spec` and `rows`, and the `details` that its caption and its file's name must add.
  constructor(name, describe, onClick = () => {}) {
    this.element = $$("[data-figure]").find((each) => each.dataset.figure === name);
    if (!this.element || !window.vegaEmbed) return;
    Object.assign(this, { describe, onClick, place: this.element.querySelector(".chart") });
    this.queue = Promise.resolve();
    for (const button of this.element.querySelectorAll("[data-save]")) {
      button.addEventListener("click", () => {
        this.#drawSoon(); // It may still be waiting to show the slider's age.
        this.#then(() => this.#save(button.dataset.save));
      });
    }
    allFigures.push(this);
  }

  // Drawing is slower than dragging, so requests that are still waiting are served as one,
  // and a chart that is out of sight waits until they stop.
  draw() {
    if (!this.place) return;
    const { top, bottom } = this.element.getBoundingClientRect();
    if (this.timer) countJobs(-1);
    this.timer = clearTimeout(this.timer);
    if (printing || this.element.hidden || (bottom >= 0 && top <= innerHeight)) return this.#drawSoon();
    countJobs(1);
    this.timer = setTimeout(() => {
      this.timer = null;
      this.#drawSoon();
      countJobs(-1);
    }, OUT_OF_SIGHT_MILLISECONDS);
  }

  get width() {
    return printing ? PRINTED_WIDTH : this.element.clientWidth;
  }

  #drawSoon() {
    if (this.waiting) return;
    this.waiting = true;
    this.#then(() => {
      this.waiting = false;
      return this.#draw();
    });
  }

  #then(job) {
    countJobs(1);
    this.queue = this.queue.then(job).catch(reportError).finally(() => countJobs(-1));
  }

  async #draw() {
    this.element.hidden = false; // Or it would have no width.
    const width = (this.drawnWidth = this.width);
    this.shown = width && this.describe(width);
    this.element.hidden = !this.shown?.rows?.length;
    if (this.element.hidden) return;
    const { spec, rows, details } = this.shown;
    const notes = spec.title?.split(/\n| · /) ?? [];
    notes.splice(notes.indexOf(subject.name) + 1 || notes.length, 0, ...details);
    const caption = wrapped(notes, width);
    const layout = fitted(spec, rows, width);
    const key = JSON.stringify(layout);
    if (key === this.key) await this.view.data("table", rows).signal("caption", caption).resize().runAsync();
    else await this.#embed(layout, rows, caption);
    this.key = key;
    await trimToWidth(this.view, layout, width);
  }

  async #embed(layout, values, caption) {
    const title = { text: { expr: "caption" }, frame: "bounds" };
    const spec = { ...layout, title, params: [{ name: "caption", value: caption }], data: { name: "table", values } };
    this.view?.finalize();
    ({ view: this.view } = await vegaEmbed(this.place, spec, { mode: "vega-lite", renderer: "svg", actions: false }));
    this.view.addEventListener("click", (_, item) => item?.datum && this.onClick(item.datum));
  }

  #save(ending) {
    const { details, scope } = this.shown;
    const named = details.map((detail) => detail.replace(/, [\d,]+ tokens$/, ""));
    return save(this.view, [subject.name, this.element.dataset.name, scope, ...named], ending);
  }
}

function refit() {
  for (const figure of allFigures) {
    if (figure.view && !figure.element.hidden && figure.width !== figure.drawnWidth) figure.draw();
  }
}

document.body.dataset.drawing = 0;
new ResizeObserver(() => setTimeout(refit)).observe($("main"));
