// How labels, sections and numbers are named and coloured.

import { settings } from "./server.js";

export const look = (label) => settings.looks[label ?? ""];
export const paint = (label) => ({ "--colour": look(label).colour, "--ink": look(label).ink });
export const capitalised = (text) => text.replace(/\b[a-z]/g, (letter) => letter.toUpperCase());
export const percent = (share) => `${Math.round(100 * share)}%`;
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
export const isUnsure = (confidence) => confidence != null && confidence < settings.sure;

/** Such as "Verse 2" or "Chorus". */
export function labelName({ label, number }) {
  return capitalised(label ?? "section") + (label === "verse" && number ? ` ${number}` : "");
}
