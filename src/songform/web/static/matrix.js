// The self-similarity matrix, linked to the lines: pointing at either lights up the other.

import { $, element, reporting } from "./dom.js";
import { capitalised, isUnsure, paint } from "./names.js";
import { latestOnly, post, settings } from "./server.js";

const ALIKE = 0.5; // The opacity from which a cell's line is lit up as an echo.

const matrix = $("#matrix");
const image = $("#matrix img");
const choice = $("#similarity");
const latest = latestOnly();
let lines = [];
let pixels = null;
let drawn = "string";

export function showMatrix(spans) {
  const shown = spans.flatMap((span) => span.lines);
  const block = ({ section, start, lines }) =>
    element("div", {
      class: isUnsure(section.border_confidence) ? "unsure" : null,
      "--start": start,
      "--size": lines.length,
      ...paint(section.label),
    });
  matrix.style.setProperty("--rows", shown.length);
  $("#blocks").replaceChildren(...spans.filter((span) => span.lines.length).map(block));
  if (shown.join("\n") !== lines.join("\n")) {
    lines = shown;
    pixels = null;
    image.hidden = true;
    draw();
  }
  point(null);
}

const draw = reporting(async () => {
  const similarity = choice.value;
  const fetched = async () => {
    const blob = await (await post("api/similarity", { lines, similarity })).blob();
    return { blob, bitmap: await createImageBitmap(blob) };
  };
  const answer = await latest(fetched()).catch((error) => {
    choice.value = drawn;
    throw error;
  });
  if (!answer) return;
  const size = answer.bitmap.width;
  const canvas = new OffscreenCanvas(size, size).getContext("2d");
  canvas.drawImage(answer.bitmap, 0, 0);
  pixels = canvas.getImageData(0, 0, size, size).data;
  URL.revokeObjectURL(image.src);
  image.src = URL.createObjectURL(answer.blob);
  image.hidden = false;
  drawn = similarity;
});

/** Light up a line and those like it or, with `column`, the two lines of one cell. */
export function point(row, column = null) {
  const opacity = (other) => (pixels ? pixels[4 * (row * lines.length + other) + 3] / 255 : 0);
  for (const [other, line] of document.querySelectorAll("#sheet .line").entries()) {
    const echoes = column === null ? opacity(other) >= ALIKE : other === column;
    line.classList.toggle("lit", row !== null && (other === row || echoes));
  }
  for (const [band, place] of [
    [$("#row"), row],
    [$("#column"), column ?? row],
  ]) {
    band.hidden = place === null;
    band.style.setProperty("--start", place);
  }
  const caption = (place) => element("div", {}, `${place + 1}  `, element("bdi", {}, lines[place]));
  const places = row === null ? [] : [...new Set([row, column ?? row])];
  $("#pair").replaceChildren(...places.map(caption));
}

function cellAt({ clientX, clientY }) {
  const { left, top, width } = matrix.getBoundingClientRect();
  const place = (offset) =>
    Math.max(0, Math.min(Math.floor((offset / width) * lines.length), lines.length - 1));
  return [place(clientY - top), place(clientX - left)];
}

matrix.onpointermove = matrix.onpointerdown = (event) => point(...cellAt(event));
matrix.onmouseleave = () => point(null);
matrix.onclick = (event) => {
  if (event.pointerType === "touch") return; // A tap is the only way to point on a phone.
  $(`[data-key="line-${cellAt(event)[0]}"]`).scrollIntoView({ block: "nearest" });
};
choice.append(...settings.similarities.map((name) => new Option(capitalised(name), name)));
choice.onchange = draw;
