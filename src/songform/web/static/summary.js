// The song at a glance: its title, its form and its genres.

import { $, element } from "./dom.js";
import { counted, labelName, look, paint, percent } from "./names.js";

const languages = new Intl.DisplayNames("en", { type: "language" });

export function showHeading({ metadata, language }, spans, fileName) {
  const rows = spans.at(-1).start + spans.at(-1).lines.length;
  const known = /^[a-z]{2,3}(-[A-Z][a-z]{3})?$/.test(language) && languages.of(language);
  const facts = [metadata.artist, counted(spans.length, "section"), counted(rows, "line"), known];
  $("#title").textContent = metadata.title || fileName || "Untitled song";
  $("#facts").replaceChildren(
    ...facts.filter(Boolean).map((fact) => element("span", {}, element("bdi", {}, `${fact}`))),
  );
  $("#sheet").lang = known ? language : ""; // It decides among the Chinese and Japanese forms of a character.
}

export function showForm(song, spans) {
  const block = ({ index, section, lines }) => {
    const onclick = () => $(`[data-key="label-${index}"]`).focus();
    const name = labelName(section);
    return element(
      "button",
      {
        tabindex: -1,
        title: name,
        "aria-label": name,
        "--size": lines.length,
        ...paint(section.label),
        onclick,
      },
      element("span", { class: "long" }, name),
      element("span", { class: "short" }, look(section.label).letter),
    );
  };
  $("#form").ariaLabel = `Form: ${song.form}`;
  $("#form").replaceChildren(...spans.map(block));
}

export function showGenres({ genres, genre_scores: scores, genre_note: note }, choose) {
  const bar = ([genre, score], index) => {
    const chosen = genres.includes(genre);
    const onclick = () => choose(chosen ? genres.filter((other) => other !== genre) : [...genres, genre]);
    const title = chosen ? "Click to take this genre away" : "Click to add this genre";
    return element(
      "button",
      { "aria-pressed": chosen, "data-key": `genre-${index}`, "--score": score, title, onclick },
      element("span", {}, genre),
      element("i"),
      element("span", {}, percent(score)),
    );
  };
  const bars = Object.entries(scores).map(bar);
  const words = genres.join(", ") || `None: ${note ?? "no genre is known"}.`;
  $("#genres").replaceChildren(...(bars.length ? bars : [element("p", { class: "quiet" }, words)]));
}
