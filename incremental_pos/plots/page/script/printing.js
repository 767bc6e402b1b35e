// For print, every chart is drawn again at the paper's width.

function setPrinting(now) {
  if (printing === now) return;
  printing = now;
  for (const figure of allFigures) figure.draw();
}

async function drawAndPrint() {
  setPrinting(true);
  await Promise.all(allFigures.map((figure) => figure.queue));
  print();
}

// Chromium finishes the drawing that beforeprint starts. Firefox doesn't, so the button and Ctrl+P draw first.
addEventListener("beforeprint", () => setPrinting(true));
addEventListener("afterprint", () => setPrinting(false));
$("#print").addEventListener("click", drawAndPrint);
addEventListener("keydown", (event) => {
  if (event.key !== "p" || !(event.ctrlKey || event.metaKey) || event.altKey) return;
  event.preventDefault();
  drawAndPrint();
});
