// The search page, on a server that has an index.

import { $, element, reporting } from "./dom.js";
import { open } from "./editor.js";
import { capitalised, counted, labelName, paint } from "./names.js";
import { offer } from "./pages.js";
import { latestOnly, request, settings, songIn } from "./server.js";

const PAGE = 20;
const MOST = 1000;

const form = $("#search-form");
const latest = latestOnly();
let query;

const search = reporting(async (limit) => {
  const answer = request(`api/search?${query}&limit=${limit}`).then((response) => response.json());
  const hits = await latest(answer).catch((error) => {
    showHits([], "", false);
    throw error;
  });
  if (!hits) return;
  const cut = hits.length === limit;
  const count = hits.length ? (cut ? "The best " : "") + counted(hits.length, "song") : "No song matches";
  showHits(hits, count, cut && limit < MOST);
});

function showHits(hits, count, more) {
  $("#count").textContent = count;
  $("#hits").replaceChildren(...hits.map(hitOf));
  $("#more").hidden = !more;
}

function hitOf(hit) {
  const name = hit.title || `${hit.id ?? hit.source ?? "Untitled song"}`;
  const onclick = reporting(async () => open(await songIn(await request(`api/songs/${hit.number}`))));
  const facts = [hit.artist, hit.genres.join(", "), hit.form].filter(Boolean);
  return element(
    "li",
    { class: "card" },
    element("h2", {}, element("button", { onclick }, element("bdi", {}, name))),
    element(
      "p",
      { class: "quiet small facts" },
      facts.map((fact) => element("span", {}, element("bdi", {}, fact))),
    ),
    hit.sections.map(excerptOf),
  );
}

function excerptOf(section) {
  const matching = section.lines.filter((line) => line.spans.length);
  return element(
    "div",
    { class: "excerpt", ...paint(section.label) },
    element("bdi", { class: "badge" }, section.name ?? labelName(section)),
    element("div", {}, (matching.length ? matching : section.lines).slice(0, 4).map(marked)),
  );
}

function marked({ text, spans }) {
  const characters = [...text]; // Spans count code points.
  const edges = [0, ...spans.flat(), characters.length];
  const pieces = edges.slice(1).map((end, index) => characters.slice(edges[index], end).join(""));
  return element(
    "div",
    { dir: "auto" },
    pieces.map((piece, index) => (index % 2 ? element("mark", {}, piece) : piece)),
  );
}

if (settings.search) {
  offer("search");
  $("#count").textContent = `${counted(settings.search.songs, "song")} in the index`;
  form.elements.section.append(...settings.labels.map((label) => new Option(capitalised(label), label)));
  form.elements.genre.append(...settings.search.genres.map((genre) => new Option(genre)));
  form.onsubmit = (event) => {
    event.preventDefault();
    query = new URLSearchParams(new FormData(form));
    search(PAGE);
  };
  $("#more").onclick = () => search(Math.min(2 * $("#hits").children.length, MOST));
}
