// A phrase's passages, trend and hierarchy; and one document.

import { columns } from "./charts.js";
import { h, number, percent, plural } from "./dom.js";
import { api, documentLink, downloads, empty, heading, later, link, notes, phraseLink, snippet } from "./parts.js";
import { CLOSED, get, query, state, within } from "./state.js";

const PASSAGES = 8;
const top = (title, back) => h("div.top", back, h("h2", title), link(CLOSED, h("span", { "aria-label": "Close" }, "\u00d7"), "a.close"));

// A phrase from a group or from the other side of a comparison is looked up there.
const scope = () => get("scope") || query();

async function trend(clause, over, every, signal) {
  const answer = await api("count", { query: clause, by: over, every, within: scope() }, signal);
  const bars = answer.rows.map((row) => ({ value: row.share, title: `${row.group}: ${percent(row.share)}, ${plural(row.docs, "document")}` }));
  const peak = answer.rows.reduce((best, row) => (row.share > best.share ? row : best), answer.rows[0]);
  return bars.length > 1 && [
    heading([`Share by ${over} `, h("small", `peak ${percent(peak.share)}, ${peak.group}`)], answer, "h3"),
    columns(bars, answer.rows.map((row) => String(row.group))),
  ];
}

async function level(trail, depth, signal) {
  const answer = await api("browse", { phrase: trail[depth], within: scope(), k: 8 }, signal);
  const row = ({ phrase, count }) => h("li", link({ trail: [...trail.slice(1, depth + 1), phrase], shown: null },
    [h("span", phrase), h("small", number(count))], phrase === trail[depth + 1] ? "a.chosen" : "a"));
  if (!answer.rows.length) return depth ? null : [h("h3", "Longer phrases"), empty("None is used twice here.")];
  return [heading(depth ? ["Within ", h("b", trail[depth])] : "Longer phrases", answer, "h3"), h("ul.level", answer.rows.map(row))];
}

async function passages(clause, signal) {
  const k = +get("shown", PASSAGES), parameters = { phrase: clause, within: scope(), words: 14 };
  const answer = await api("context", { ...parameters, k }, signal);
  const all = (format) => answer.url(format).replace(`&k=${k}`, "");
  const row = (use) => h("li", documentLink(use.id, [use.left, h("mark", use.match), use.right, h("cite", use.id)], `${use.field}:${use.start}`));
  return [
    h("div.heading", h("h3", "Passages"), downloads(answer, all)),
    answer.rows.length ? h("ul.passages", answer.rows.map(row)) : empty("It is not used in this slice. Clear the query to look everywhere."),
    answer.rows.length === k && k < 1000 && link({ shown: Math.min(4 * k, 1000) }, "More passages", "a.button"),
  ];
}

export async function phraseDetails(overview, signal) {
  const trail = [get("phrase"), ...state().getAll("trail")], phrase = trail.at(-1);
  const [clause] = (await api("clauses", { phrase }, signal)).queries;
  const [inside, everywhere, ...sections] = await Promise.all([
    api("count", { query: clause, within: scope() }, signal),
    api("count", { query: clause }, signal),
    overview.ordered.length > 0 && trend(clause, overview.ordered[0], overview.step, signal),
    Promise.all(trail.map((_, depth) => level(trail, depth, signal))),
    passages(clause, signal),
  ]);
  const slice = (q, label) => link({ ...CLOSED, q, view: null }, label, "a.button");
  return [
    top(phrase),
    h("p.quiet", scope() === "*" ? `In ${plural(inside.docs, "document")}` : `In ${plural(inside.docs, "document")} of ${scope()}, and ${number(everywhere.docs)} in all`),
    h("p.actions", slice(within(clause, scope()), "Narrow to it"), scope() !== "*" && [slice(within(`NOT ${clause}`, scope()), "Leave it out"), slice(clause, "Only this phrase")]),
    sections,
  ];
}

async function similar(id) {
  const answer = await api("similar", { id, k: 5, words: 20 });
  const row = (one) => h("li", documentLink(one.id, [snippet(one.snippet), h("cite", one.id)]));
  return [heading("Similar documents", answer, "h3"), answer.rows.length ? h("ul.passages", answer.rows.map(row)) : empty("No other document shares its words.")];
}

const unwrapped = (text) => text.replace(/(?<![.!?:\n])\r?\n(?![\s>*-])/g, " ");

export async function documentDetails(listed, signal) {
  const id = get("doc"), phrase = state().getAll("trail").at(-1) ?? get("phrase");
  const answer = await api("document", { id, phrase: phrase ? [phrase] : listed.slice(0, 40) }, signal);
  const stretch = (field) => ({ start, text, marks }) => (marks.length
    ? h(`${marks.includes("phrase") ? "mark" : "span"}.${marks.join(".")}`, { id: `${field}:${start}` === get("at") ? "cited" : null }, unwrapped(text)) : unwrapped(text));
  const fields = Object.entries(answer.fields).filter(([name, value]) => name !== "id" && value != null && String(value) && String(value).length < 200);
  return [
    top(id, phrase && link({ doc: null, at: null }, h("span", { "aria-label": `Back to ${phrase}` }, "\u2190"), "a.close")),
    h("dl.fields", fields.map(([name, value]) => h("div", h("dt", name), h("dd", [value].flat().join(", "))))),
    h("p.chips", answer.keywords.map((keyword) => phraseLink(keyword))),
    h("p.legend", h("mark", "phrase"), h("span.keyword", "keyword"), h("span.name", "name")),
    notes(answer),
    Object.entries(answer.text).map(([field, stretches]) => h("p.text", { dir: "auto" }, stretches.map(stretch(field)))),
    later(() => similar(id)),
  ];
}
