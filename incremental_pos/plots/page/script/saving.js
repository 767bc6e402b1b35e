// Saves a chart under a name that says whose it is, and at what age.

const PNG_SCALE = 3;
const NOT_XML = /[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]/g;

function fileName(parts, ending) {
  const safe = (part) =>
    part
      .replace(/(\d+);(\d+)\.(\d+)/g, "$1y$2m$3d")
      .replace(/[^\p{L}\p{M}\p{N}]+/gu, "-")
      .replace(/^-|-$/g, "")
      .slice(0, 36);
  return `${parts.filter(Boolean).map(safe).filter(Boolean).join("_")}.${ending}`;
}

async function pictureOf(view, ending) {
  if (ending === "svg") {
    const text = (await view.toSVG()).replace(NOT_XML, "\ufffd");
    return new Blob([text], { type: "image/svg+xml" });
  }
  const canvas = await view.toCanvas(PNG_SCALE);
  return new Promise((resolve) => canvas.toBlob(resolve));
}

async function save(view, nameParts, ending) {
  const href = URL.createObjectURL(await pictureOf(view, ending));
  Object.assign(document.createElement("a"), { href, download: fileName(nameParts, ending) }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
