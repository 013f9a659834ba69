// Draws the page from the URL.

import { h } from "./dom.js";
import { documentDetails, phraseDetails } from "./drawer.js";
import { facets } from "./facets.js";
import { api, link, region, request } from "./parts.js";
import { isDraft, showQuery } from "./querybox.js";
import { CLOSED, get, go, href, query, start, state } from "./state.js";
import { upload } from "./upload.js";
import { VIEWS } from "./views.js";

const [main, drawer, tabs, narrow] = ["main", "drawer", "tabs", "narrow"].map((id) => document.getElementById(id));
const [drawMain, drawDrawer, drawFacets] = [main, drawer, document.getElementById("facets")].map(region);
const keyOf = (names) => JSON.stringify(names.map((name) => state().getAll(name)));
let opener = null;

function showTabs(current) {
  if (!tabs.children.length) tabs.append(...Object.entries(VIEWS).map(([name, view]) => link({ ...CLOSED, view: name, k: null }, view.title)));
  Object.keys(VIEWS).forEach((name, at) => tabs.children[at].setAttribute("aria-current", name === current ? "page" : "false"));
  tabs.scrollLeft = tabs.querySelector("[aria-current=page]").offsetLeft - tabs.offsetLeft - 80;
}

async function showDrawer(overview) {
  const wasHidden = drawer.hidden, subject = keyOf(["phrase", "doc"]);
  drawer.hidden = !get("doc") && !get("phrase");
  if (drawer.hidden) return void (wasHidden || document.activeElement.matches("input") || opener?.focus());
  if (wasHidden || main.contains(document.activeElement)) opener = document.activeElement;
  const listed = [...main.querySelectorAll("td a.phrase")].map((node) => node.textContent);
  await drawDrawer(keyOf(["q", ...Object.keys(CLOSED)]), (signal) => (get("doc") ? documentDetails(listed, signal) : phraseDetails(overview, signal)), { keep: !wasHidden });
  if (subject !== drawer.dataset.subject) drawer.scrollTop = 0;
  drawer.dataset.subject = subject;
  if (!document.activeElement.matches("input")) drawer.focus({ preventScroll: true });
  const cited = document.getElementById("cited");
  if (cited && cited.offsetTop > drawer.clientHeight - 60) drawer.scrollTop = cited.offsetTop - drawer.clientHeight / 2;
}

function render(overview) {
  const name = Object.hasOwn(VIEWS, get("view")) ? get("view") : "phrases", view = VIEWS[name];
  const keep = view.keep && main.dataset.view === name;
  document.title = [get("q"), view.title, overview.name].filter(Boolean).join(" \u00b7 ");
  document.body.classList.toggle("alone", Boolean(view.standsAlone));
  main.dataset.view = name;
  showQuery();
  showTabs(name);
  for (const node of document.querySelectorAll("a[data-go]")) node.href = href(JSON.parse(node.dataset.go));
  showDrawer(overview);
  drawMain(name + keyOf([...(view.standsAlone ? [] : ["q"]), ...view.uses]), (signal) => view.draw(overview, signal), { keep, isDraft: isDraft(), above: () => view.above?.(overview) });
  drawFacets(query(), facets, { keep: true });
}

addEventListener("keydown", (event) => event.key === "Escape" && !drawer.hidden && go(CLOSED));
narrow.open = matchMedia("(min-width: 801px)").matches;

try {
  const status = await request("api/status");
  if (status.ready && !(status.temporary && get("another"))) {
    const overview = await api("overview", {});
    const lasting = ["This index lasts until the server stops; phrasemine index FILE -o INDEX keeps one. ", h("a", { href: "?another=1" }, "Open another file")];
    overview.notes = [...status.notes, ...(status.temporary ? [lasting] : [])];
    document.getElementById("name").textContent = overview.name;
    start(() => render(overview));
  } else {
    document.body.classList.add("alone", "fresh");
    const { ask, watch } = upload(main);
    status.stage && !status.ready ? watch(ask) : ask();
  }
} catch (error) {
  main.replaceChildren(h("div.problem", { role: "alert" }, h("pre", error.message), h("button", { onclick: () => location.reload() }, "Try again")));
}
