// Copying and downloading the open song.

import { $, announce, element, reporting } from "./dom.js";
import { current } from "./editor.js";
import { post, settings } from "./server.js";

const format = $("#format");

function converted() {
  const options = {
    expand_repeats: $("#expand").checked,
    lines_per_slide: $("#slide").valueAsNumber || null,
  };
  return post("api/convert", { song: current().song, to: format.value, ...options });
}

$("#copy").onclick = reporting(async () => {
  if (format.value === "parquet") throw new Error("parquet is not text: download it");
  if (!navigator.clipboard)
    throw new Error("the browser lets only localhost and HTTPS pages copy: download it");
  const text = converted().then(
    async (response) => new Blob([await response.blob()], { type: "text/plain" }),
  );
  // Safari lets a page write only during the click, so it is handed the promise.
  await Promise.all([text, navigator.clipboard.write([new ClipboardItem({ "text/plain": text })])]);
  announce("Copied");
});

$("#download").onclick = reporting(async () => {
  const { song, name } = current();
  const download = (name || song.metadata.title || "song") + settings.extensions[format.value];
  const href = URL.createObjectURL(await (await converted()).blob());
  element("a", { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
});

for (const name of Object.keys(settings.extensions)) {
  format.add(new Option(name === "corpus" ? "corpus row, to train on" : name, name));
}
