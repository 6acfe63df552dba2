// The song's lines under their headers, and what cleaning took out of it.

import { $, element } from "./dom.js";
import { point } from "./matrix.js";
import { capitalised, counted, isUnsure, labelName, paint, percent } from "./names.js";
import { settings } from "./server.js";

const sheet = $("#sheet");

export function showSheet(spans, correct) {
  sheet.replaceChildren(...spans.map((span) => sectionOf(span, correct)));
  sheet.querySelector(".line").tabIndex = 0;
}

function sectionOf(span, correct) {
  const { index, section, original, lines } = span;
  const doubt = (what, confidence) =>
    isUnsure(confidence) && element("span", { class: "doubt" }, `${what} ${percent(confidence)} sure`);
  const join = () => correct({ action: "join", section: index }, `label-${index - 1}`);
  const header = element(
    "header",
    {},
    labelPicker(span, correct),
    section.name && element("bdi", { class: "name" }, section.name),
    section.times > 1 && element("span", {}, `×${section.times}`),
    original && element("span", {}, section.lines.length ? "repeat" : "repeat mark"),
    section.label &&
      section.label_confidence === null &&
      element("span", { title: "The model keeps it" }, "fixed"),
    doubt("label", section.label_confidence),
    doubt("border", section.border_confidence),
    index > 0 && element("button", { class: "join", onclick: join }, "Join to above"),
  );
  const classes = ["part", isUnsure(section.border_confidence) && "unsure", !section.lines.length && "mark"];
  return element(
    "section",
    { class: classes.filter(Boolean).join(" "), "aria-label": labelName(section), ...paint(section.label) },
    header,
    lines.map((_, line) => lineOf(span, line, correct)),
  );
}

function labelPicker({ index, section }, correct) {
  const key = `label-${index}`;
  const onchange = ({ target }) =>
    correct({ action: "label", section: index, label: target.value || null }, key);
  const picker = element("select", {
    "aria-label": `Label of section ${index + 1}`,
    "data-key": key,
    onchange,
  });
  for (const label of settings.labels) {
    picker.add(new Option(label === section.label ? labelName(section) : capitalised(label), label));
  }
  if (section.label_confidence === null)
    picker.add(new Option(section.label ? "Let the model choose" : "No label", ""));
  picker.value = section.label ?? "";
  return picker;
}

function lineOf({ index, lines, start }, line, correct) {
  const row = start + line;
  const key = `line-${row}`;
  const change = line
    ? { action: "split", section: index, line }
    : index && { action: "join", section: index };
  const hint = line ? "Split here" : index ? "Join to above" : "";
  return element(
    "button",
    {
      class: line ? "line inner" : "line",
      tabindex: -1,
      dir: "auto",
      "data-key": key,
      "data-hint": hint,
      "aria-label": lines[line],
      "aria-description": hint,
      onclick: () => change && correct(change, key),
      onpointerenter: () => point(row),
      onfocus: () => point(row),
    },
    element("span", {}, lines[line]),
  );
}

export function showRemoved({ removed }, correct) {
  const item = ({ line, text, reason }, index) => {
    const onclick = () =>
      correct({ action: "restore", removed: index }, `restore-${Math.min(index, removed.length - 2)}`);
    return element(
      "li",
      {},
      element("span", { class: "quiet small" }, `Line ${line}, ${reason}`),
      element("bdi", {}, text),
      element(
        "button",
        { "data-key": `restore-${index}`, "aria-label": `Restore line ${line}`, onclick },
        "Restore",
      ),
    );
  };
  $("#removed").hidden = !removed.length;
  $("#removed summary").textContent = `${counted(removed.length, "piece")} of text removed as not sung`;
  $("#removed ul").replaceChildren(...removed.map(item));
}

// The lines are one stop for Tab, and the arrow keys move among them.
sheet.addEventListener("focusin", ({ target }) => {
  if (!target.matches(".line")) return;
  for (const line of sheet.querySelectorAll(".line[tabindex='0']")) line.tabIndex = -1;
  target.tabIndex = 0;
});
sheet.onkeydown = (event) => {
  const lines = [...sheet.querySelectorAll(".line")];
  const row = lines.indexOf(event.target);
  const next = { ArrowUp: row - 1, ArrowDown: row + 1, Home: 0, End: lines.length - 1 }[event.key];
  if (row < 0 || next === undefined) return;
  event.preventDefault();
  lines[next]?.focus();
};
sheet.onpointerleave = () => point(null);
