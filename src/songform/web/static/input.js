// The first page: lyrics that are typed, pasted, chosen or dropped.

import { $, reporting } from "./dom.js";
import { open } from "./editor.js";
import { goTo } from "./pages.js";
import { post, request, settings, songIn } from "./server.js";

const words = $("#words");
let file = null; // The name and format of the file whose text is in the box.

async function analyse() {
  const lyrics = words.value;
  const options = {
    format: file?.format,
    resegment: $("#resegment").checked,
    verbatim: $("#verbatim").checked,
  };
  open(await songIn(await post("api/analyze", { lyrics, ...options })), { lyrics, name: file?.name });
}

const load = reporting(async (chosen) => {
  if (chosen.size > settings.most_bytes) {
    throw new Error(`${chosen.name} is over ${settings.most_bytes >> 20} MB: give it to songform analyze`);
  }
  const path = `api/read?name=${encodeURIComponent(chosen.name)}`;
  const { lyrics, format } = await (await request(path, { method: "POST", body: chosen })).json();
  words.value = lyrics;
  file = { name: chosen.name.replace(/\.[^.]*$/, ""), format };
  goTo("lyrics");
  await analyse();
});

$("#lyrics-form").onsubmit = (event) => {
  event.preventDefault();
  reporting(analyse)();
};
words.oninput = () => (file = null);
words.onkeydown = (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) words.form.requestSubmit();
};
$("#example").onclick = reporting(async () => {
  const lyrics = await (await request("example.txt")).text();
  words.value ||= lyrics; // What the user has typed stays.
  open(await songIn(await post("api/analyze", { lyrics, title: "Next September" })), { lyrics });
});
$("#choose").onclick = () => $("#file").click();
$("#file").onchange = ({ target }) => {
  if (target.files.length) load(target.files[0]);
  target.value = ""; // The same file may be chosen again once it has been edited.
};

const hasFiles = (event) => event.dataTransfer.types.includes("Files");
document.ondragover = (event) => {
  if (!hasFiles(event)) return;
  event.preventDefault();
  document.body.classList.add("dropping");
};
document.ondragleave = () => document.body.classList.remove("dropping");
document.ondrop = (event) => {
  if (!hasFiles(event)) return;
  event.preventDefault();
  document.body.classList.remove("dropping");
  const [first, ...others] = event.dataTransfer.files;
  if (others.length)
    $("#problem").textContent = "drop one song at a time, or give them all to songform analyze";
  else load(first);
};
