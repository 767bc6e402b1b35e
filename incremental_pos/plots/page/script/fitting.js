// Lays a chart out again for the width that it is given. Scaling it down would make its text unreadable.

const PADDING = 20;
const AXIS = 52;
const LEAST_PANEL = 205;
const WIDEST_PANEL = 620;
const LETTER_WIDTH = 6.2;

function fitted(spec, rows, width) {
  const axisY = { ...spec.config.axisY, labelLimit: Math.min(0.42 * width, 260) };
  const legend = { ...spec.config.legend, ...legendLayout(spec.usermeta?.legend ?? [], width - (spec.facet ? AXIS : 0)) };
  const common = { ...spec, config: { ...spec.config, axisY, legend } };
  if (spec.facet) return { ...common, ...panelLayout(spec, rows, width) };
  return spec.width.step ? common : { ...common, width };
}

// As many columns as fit, where each is as wide as its widest entry.
function legendLayout(entries, width) {
  const widthOf = (columns) => {
    const widest = (column) => Math.max(...entries.filter((_, place) => place % columns === column));
    return Array.from({ length: columns }, (_, column) => widest(column)).reduce((sum, each) => sum + each);
  };
  let columns = entries.length;
  while (columns > 1 && widthOf(columns) > width) columns -= 1;
  return { columns, labelLimit: width - AXIS };
}

// The rows of panels are as even as they can be.
function panelLayout(spec, rows, width) {
  const panels = new Set(rows.map((row) => row.panel)).size;
  const hasNamedRows = spec.spec.layer.some((layer) => layer.encoding?.y?.type === "ordinal");
  const room = width - PADDING - (hasNamedRows ? 0.25 * width : 0);
  const most = Math.min(Math.max(Math.floor(room / LEAST_PANEL), 1), 4);
  const columns = Math.ceil(panels / Math.ceil(panels / most));
  const header = { ...spec.facet.header, labelLimit: width / columns - AXIS };
  return { columns, facet: { ...spec.facet, header }, spec: { ...spec.spec, width: width / columns } };
}

// How much room the axes take is known only once they are drawn. A chart of steps has its size already.
async function trimToWidth(view, layout, width) {
  if (layout.width?.step) return;
  const [signal, columns] = layout.facet ? ["child_width", layout.columns] : ["width", 1];
  const spare = width - view.container().querySelector("svg").width.baseVal.value;
  const trimmed = Math.min(view.signal(signal) + Math.floor(spare / columns), layout.facet ? WIDEST_PANEL : width);
  if (trimmed !== view.signal(signal)) await view.signal(signal, trimmed).resize().runAsync();
}

// Notes stay whole, on as few lines as they can. Only one that is too long for a line is broken.
function wrapped(notes, width) {
  const most = (width - PADDING) / LETTER_WIDTH;
  const lines = [];
  const add = (text, joint) => {
    const fits = lines.length && joint && lines.at(-1).length + joint.length + text.length <= most;
    lines.push(fits ? lines.pop() + joint + text : text);
  };
  for (const note of notes) {
    if (note.length <= most) add(note, " · ");
    else note.split(" ").forEach((word, place) => add(word, place ? " " : ""));
  }
  return lines;
}
