// What the views share: calls to the API, and the states of waiting, emptiness and failure.

import { h, nodes, number, percent, table } from "./dom.js";
import { CLOSED, go, href, search } from "./state.js";

// The server's sentences name the command's flags, which mean nothing here.
const forThePage = (sentence) => sentence
  .replace(/,? or `evidence='none'`[^.]*/, "")
  .replace(/, or (try keyphrases|a lower `min_group=`).*/, ".")
  .replace("`every=`", "the step")
  .replace(/ (To rank by any|To look in a slice|To hold a slice|Ask for another number|Pass `)[^\n]*/, "")
  .replace(/ Give (others|a few words of each pole) with `.*/, " Give words for both poles above.");

export async function request(url, options) {
  const response = await fetch(url, options).catch((error) => {
    throw error.name === "AbortError" ? error : new Error("The server does not answer. Is phrasemine serve still running?");
  });
  const body = await response.json();
  if (!response.ok) throw new Error(body.error ?? "The server refused that.");
  return body;
}

export async function api(name, parameters, signal, options = {}) {
  const url = (format) => `api/${name}${search({ ...parameters, format })}`;
  return { ...(await request(url("full"), { signal, ...options })), url };
}

export const link = (changes, content, selector = "a") =>
  h(selector, { href: href(changes), "data-go": JSON.stringify(changes) }, content);
export const phraseLink = (phrase, scope = null) => link({ ...CLOSED, phrase, scope }, phrase, "a.phrase");
export const documentLink = (id, content = id, at = null) => link({ doc: id, at }, content);
export const notes = (answer) => answer.notes.map((note) => h("p.note", forThePage(note)));
export const empty = (...sentence) => h("p.empty", sentence);

export const downloads = (answer, url = answer.url) => h("span.downloads",
  h("a", { href: url("csv"), download: "" }, "CSV"), h("a", { href: url("json"), target: "_blank" }, "JSON"));

export const heading = (title, answer, tag = "h1") => h("div.heading", h(tag, title), answer && downloads(answer));

export function choice(label, name, values, chosen) {
  const options = values.map((value) => h("option", { selected: value === chosen, value }, value));
  return h("label", label, h("select", { "data-keep": name, onchange: (event) => go({ [name]: event.target.value }) }, options));
}

export function entry(label, name, value, attributes = {}) {
  const onchange = (event) => go({ [name]: event.target.value });
  return h("label", label, h("input", { value, onchange, "data-keep": name, spellcheck: "false", ...attributes }));
}

export const bar = (share, most, kind = "") =>
  h(`span.bar.${kind}`, { style: { "--size": `${most ? (100 * share) / most : 0}%` } });

// A list is drawn in the unit that ranked it: shares of documents, or uses per 10,000 words.
export const byUses = (row) => "uses_per_10k" in row;
export const inside = (row) => (byUses(row) ? row.uses_per_10k : row.share);
const outside = (row) => (byUses(row) ? row.background_uses_per_10k : row.background_share);
export const amount = (row, value) => (byUses(row) ? value.toFixed(1) : percent(value));

export function shareTable(rows, labels = ["inside", "outside"], kind = "") {
  if (!rows.length) return empty("No phrase stands out here.");
  const most = Math.max(...rows.map((row) => Math.max(inside(row), outside(row))));
  return table(rows, {
    phrase: (row) => h("span.phrased", phraseLink(row.phrase, row.scope), h("small.variants", { title: row.variants.join(", ") }, row.variants.join(", "))),
    " ": (row) => h("span.bars", { title: `${row.evidence} evidence` }, bar(inside(row), most, kind), bar(outside(row), most, "outside")),
    [`#${labels[0]}${byUses(rows[0]) ? ", per 10,000 words" : ""}`]: (row) => amount(row, inside(row)),
    [`#${labels[1]}`]: (row) => h("span.quiet", amount(row, outside(row))),
    ...(byUses(rows[0]) && { "#uses": (row) => number(row.uses) }),
    "#documents": (row) => number(row.docs),
  });
}

export const snippet = (text) => text.split("**").map((part, at) => (at % 2 ? h("mark", part) : part));

// Draws into a node. While `key` stays the same, nothing is asked again; a newer call wins.
export function region(node) {
  let controller, shownKey;
  return async (key, draw, { keep = false, above = () => null, isDraft = false } = {}) => {
    if (key === shownKey) return;
    controller?.abort();
    const { signal } = (controller = new AbortController());
    shownKey = key;
    const put = (content) => {
      const kept = node.contains(document.activeElement) && document.activeElement.dataset.keep;
      node.replaceChildren(...nodes(content));
      if (kept) node.querySelector(`[data-keep="${kept}"]`)?.focus();
    };
    const waiting = (sentence) => h("p.waiting", { role: "status" }, sentence);
    const timers = [
      keep || setTimeout(() => signal.aborted || put([above(), waiting("Working\u2026")]), 250),
      setTimeout(() => signal.aborted || put([above(), waiting("Still working. A smaller slice is quicker, and the other views stay usable.")]), 4000),
    ];
    node.setAttribute("aria-busy", "true");
    try {
      const content = await draw(signal);
      if (!signal.aborted) put([above(), content]);
    } catch (error) {
      if (signal.aborted) return;
      shownKey = undefined;
      node.querySelector(".draft")?.remove();
      if (isDraft && node.querySelector("h1")) return node.prepend(h("p.note.draft", { role: "status" }, forThePage(error.message).split("\n")[0]));
      put([above(), h("div.problem", { role: "alert" }, h("pre", forThePage(error.message)), h("button", { onclick: () => go({}) }, "Try again"))]);
    } finally {
      timers.forEach(clearTimeout);
      if (!signal.aborted) node.removeAttribute("aria-busy");
    }
  };
}

// A node that fills itself in later, so that what is quick need not wait for it.
export function later(draw) {
  const node = h("section");
  region(node)(0, draw);
  return node;
}
