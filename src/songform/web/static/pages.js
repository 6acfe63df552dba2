// Shows the page that the address names after its "#".

import { $ } from "./dom.js";

const linkTo = (name) => $(`nav a[href="#${CSS.escape(name)}"]`);

export function offer(name) {
  linkTo(name).hidden = false;
}

export function goTo(name) {
  offer(name);
  if (location.hash !== `#${name}`) history.pushState(null, "", `#${name}`);
  showPage();
}

export function showPage() {
  const asked = location.hash.slice(1);
  const name = linkTo(asked)?.hidden === false ? asked : "lyrics";
  for (const page of document.querySelectorAll("[data-page]")) {
    page.hidden = page.dataset.page !== name;
    linkTo(page.dataset.page).ariaCurrent = page.hidden ? null : "page";
  }
  $("#problem").replaceChildren();
  $(`[data-page="${name}"] [data-first]`).focus();
}

addEventListener("hashchange", showPage);
