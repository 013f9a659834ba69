// The views. Each has `draw`, the state that it depends on, and perhaps controls `above` it.

import { columns, hue, map, scatter } from "./charts.js";
import { h, number, percent, plural, table } from "./dom.js";
import { amount, api, bar, byUses, choice, documentLink, empty, entry, heading, inside, later, link, notes, phraseLink, shareTable, snippet } from "./parts.js";
import { CLOSED, get, go, query, search, within } from "./state.js";

const subject = () => (query() === "*" ? "the collection" : h("q", query()));
const width = () => Math.max(300, document.getElementById("main").clientWidth);
const controls = (...parts) => h("div.controls", parts);
const queryLink = (q) => link({ ...CLOSED, q }, q);
const rowsWanted = (usual) => Math.min(+get("k", usual) || usual, 1000);
const more = (answer, k) => answer.rows.length >= k && k < 1000 && link({ k: Math.min(3 * k, 1000) }, "Show more", "a.button");

function counted(rows, name, label) {
  const most = Math.max(...rows.map((row) => row.docs));
  return table(rows, { [label]: (row) => phraseLink(row[name]), " ": (row) => h("span.bars", bar(row.docs, most)), "#documents": (row) => number(row.docs) });
}

async function keyphrases(overview) {
  const answer = await api("keyphrases", { k: 24 });
  const { queries } = await api("clauses", { phrase: answer.rows.slice(0, 3).map((row) => row.phrase.toLowerCase()) });
  const tries = queries.map((one) => queryLink(one));
  document.getElementById("tries")?.append(...tries.filter((_, at) => at + overview.queries.length < 8));
  const halves = [answer.rows.slice(0, 12), answer.rows.slice(12)].filter((rows) => rows.length);
  const list = (rows) => table(rows, { phrase: (row) => phraseLink(row.phrase), "#documents": (row) => number(row.docs) });
  return [heading("Key phrases", answer, "h2"), halves.length ? h("div.pair", halves.map(list)) : empty("No phrase repeats enough. Type a word above to see where it stands.")];
}

function collection(overview) {
  const figure = (value, label) => h("div", h("b", value), label);
  const language = new Intl.DisplayNames("en", { type: "language" }).of(overview.language);
  return [
    h("h1", overview.name),
    h("div.figures", figure(number(overview.docs), "documents"), figure(number(overview.words), "words"), figure(number(overview.phrases), "frequent phrases"), figure(language, "language")),
    overview.notes.map((note) => h("p.note", note)),
    h("h2", "Ask what a slice says that the rest don\u2019t"),
    h("p.chips.code", { id: "tries" }, overview.queries.map(queryLink)),
    h("p.quiet", "Join parts with AND, OR, NOT and NEAR; batter* is a prefix; numbers and dates take >= and [1 TO 5]. Press / to type."),
    later(() => keyphrases(overview)),
    h("h2", "Fields"),
    h("dl.fields", Object.entries(overview.fields).map(([name, kind]) => h("div", h("dd", name), h("dt", kind)))),
  ];
}

const phrases = {
  title: "Phrases", uses: ["k"], keep: true,
  async draw(overview, signal) {
    if (query() === "*") return collection(overview);
    const k = rowsWanted(20), answer = await api("top", { query: query(), k }, signal);
    return [
      heading(["What sets ", subject(), " apart"], answer),
      h("p.quiet", answer.rows.some(byUses)
        ? `How often its ${plural(answer.sizes.slice, "document")} use each phrase, against the other ${number(answer.sizes.background)}.`
        : `The share of its ${plural(answer.sizes.slice, "document")} that hold each phrase, against the other ${number(answer.sizes.background)}.`),
      answer.rows.length > 0 && shareTable(answer.rows), notes(answer), more(answer, k),
    ];
  },
};

const documents = {
  title: "Documents", uses: ["k"], keep: true,
  async draw(overview, signal) {
    const k = rowsWanted(20), answer = await api("search", { query: query(), k, words: 40 }, signal);
    const row = (one) => h("li", documentLink(one.id, [snippet(one.snippet), h("cite", one.id)]));
    return [heading(["Documents of ", subject()], { url: (format) => `api/export${search({ query: query(), format })}` }), notes(answer), h("ul.passages.large", answer.rows.map(row)), more(answer, k)];
  },
};

const sides = (overview) => (query() === "*" ? [overview.queries[0], get("b", overview.queries[1])] : [query(), get("b", `NOT (${query()})`)]);

const compare = {
  title: "Compare", uses: ["b"],
  above: (overview) => controls(entry("Against", "b", get("b"), { placeholder: sides(overview)[1] ?? "another query", size: 36 })),
  async draw(overview, signal) {
    const [a, b] = sides(overview);
    if (!a || !b) return empty("Type one slice in the query box, and another beside Against.");
    const answer = await api("compare", { a, b, k: 50 }, signal), sizes = [answer.sizes[a], answer.sizes[b]];
    const of = (side) => answer.rows.filter((row) => row.side === side);
    const ranked = answer.rows.map((row) => ({ ...row, rank: of(row.side).indexOf(row), scope: row.side === "a" ? a : b })).sort((x, y) => x.rank - y.rank);
    const list = (side, other, name, size) => h("section", h("h2", "More in ", h(side === "b" ? "q.second" : "q", name), " ", h("small", plural(size, "document"))),
      shareTable(of(side).slice(0, 15).map((row) => ({ ...row, variants: [], scope: name, docs: row[`docs_${side}`], share: row[`share_${side}`], background_share: row[`share_${other}`],
        ...("uses_a" in row && { uses: row[`uses_${side}`], uses_per_10k: row[`uses_per_10k_${side}`], background_uses_per_10k: row[`uses_per_10k_${other}`] }) })), ["here", "there"], side === "b" ? "second" : ""));
    return [
      heading([h("q", a), " against ", h("q.second", b)], answer), notes(answer),
      ranked.length > 0 && [scatter(ranked, [a, b], sizes, width()), h("div.pair", list("a", "b", a, sizes[0]), list("b", "a", b, sizes[1]))],
    ];
  },
};

const trends = {
  title: "Trends", uses: ["over", "every"],
  above: (overview) => overview.ordered.length > 0 && controls(
    choice("Over", "over", overview.ordered, get("over", overview.ordered[0])), entry("Step", "every", get("every"), { placeholder: "automatic", size: 10 })),
  async draw(overview, signal) {
    if (!overview.ordered.length) return empty("Trends need a date or number field, and this collection has none.");
    const answer = await api("trends", { query: query(), over: get("over", overview.ordered[0]), every: get("every"), k: 36 }, signal);
    const shown = answer.chosen.unit?.startsWith("share") ? percent : (value) => value.toPrecision(2);
    const card = (row) => h("div.card", h("div.heading", phraseLink(row.phrase), h("small", { title: answer.chosen.unit }, shown(Math.max(...row.series)))),
      columns(row.series.map((value, at) => ({ value, title: `${answer.periods[at]}: ${shown(value)}` })), answer.periods, row.trend));
    const section = ([kind, title]) => answer.rows.some((row) => row.trend === kind) && [h("h2", title), h("div.cards", answer.rows.filter((row) => row.trend === kind).map(card))];
    return [heading(["What changed in ", subject()], answer), notes(answer), Object.entries({ rise: "Rising", fall: "Falling", burst: "Bursts" }).map(section)];
  },
};

const grouping = (overview) => get("by", overview.groups.find((name) => !query().includes(`${name}:`)) ?? overview.groups[0]);

const groups = {
  title: "Groups", uses: ["by"],
  above: (overview) => overview.groups.length > 0 && controls(choice("By", "by", overview.groups, grouping(overview))),
  async draw(overview, signal) {
    if (!overview.groups.length) return empty("Groups need a field whose values many documents share, and this collection has none.");
    const by = grouping(overview), answer = await api("top", { query: query(), by, k: 6 }, signal);
    const card = (rows) => {
      const { group, group_docs } = rows[0], scope = within(answer.clauses[group]), most = Math.max(...rows.map(inside));
      return h("div.card", h("div.heading", h("h2", link({ ...CLOSED, q: scope, view: null }, group)), h("small", number(group_docs))),
        table(rows, { phrase: (row) => phraseLink(row.phrase, scope), " ": (row) => h("span.bars", bar(inside(row), most)), [byUses(rows[0]) ? "#per 10,000 words" : "#share"]: (row) => amount(row, inside(row)) }));
    };
    const each = [...Map.groupBy(answer.rows, (row) => row.group).values()].sort(([a], [b]) => (typeof a.group === "number" ? a.group - b.group : b.group_docs - a.group_docs));
    return [heading([`What sets each ${by} apart, in `, subject()], answer), notes(answer), h("div.cards.wide", each.map(card))];
  },
};

const names = {
  title: "Names", uses: ["least", "k"],
  above: () => controls(choice("Words, at least", "least", ["1", "2", "3"], get("least", "1"))),
  async draw(overview, signal) {
    const k = rowsWanted(40), answer = await api("names", { query: query(), min_words: get("least", 1), k }, signal);
    return [heading(["Names in ", subject()], answer), notes(answer), answer.rows.length > 0 && [h("p.quiet", "The documents in which the words stand as a whole name."), counted(answer.rows, "name", "name")], more(answer, k)];
  },
};

const sentiment = {
  title: "Sentiment", uses: ["positive", "negative"],
  above: () => controls(...[["positive", "praise"], ["negative", "blame"]].map(([pole, usual]) =>
    entry(`Your own ${pole} words`, pole, get(pole), { placeholder: `${usual}, by default`, size: 20 }))),
  async draw(overview, signal) {
    const [positive, negative] = ["positive", "negative"].map((pole) => get(pole).split(/[,;]/).map((word) => word.trim()).filter(Boolean));
    if (!positive.length !== !negative.length) return empty("Give words for the other pole too, with commas between them.");
    const parameters = { query: query(), positive, negative };
    const [verdicts, answer] = await Promise.all([{ k: 8 }, { phrases: true, k: 15 }].map((own) => api("sentiment", { ...parameters, ...own }, signal)));
    const list = (side, title) => h("section", h("h2", title),
      shareTable(answer.rows.filter((row) => row.side === side).map((row) => ({ ...row, variants: [] })), ["here", "there"], side === "negative" ? "second" : ""));
    const all = { url: (format) => verdicts.url(format).replace("&k=8", "") };
    return [
      heading(["Sentiment in ", subject()], answer), h("p.quiet", verdicts.notes.join(" ")), notes(answer),
      h("div.pair", list("positive", "What the positive documents say"), list("negative", "What the negative ones say")),
      heading("Verdicts", all, "h2"),
      table(verdicts.rows, { document: (row) => documentLink(row.id), leaning: (row) => h(`span.${row.leaning}`, row.leaning), because: (row) => row.phrases.join(", "), "#score": (row) => row.score.toFixed(1) }),
    ];
  },
};

const clusters = {
  title: "Clusters", uses: ["clusters"],
  above: () => controls(entry("Clusters", "clusters", get("clusters"), { type: "number", min: 2, max: 200, placeholder: "suggested" })),
  async draw(overview, signal) {
    const answer = await api("cluster", { query: query(), clusters: get("clusters") }, signal);
    const card = (row) => h("div.card", h("div.heading", h("h2.cluster", { style: hue(row.cluster) }, row.cluster), h("small", `${plural(row.docs, "document")}, ${percent(row.share)}`)),
      h("p.chips", row.phrases.map((phrase) => phraseLink(phrase))), h("p.typical", documentLink(row.typical[0], `${row.opening}\u2026`)),
      h("p.typical", row.typical.slice(1).map((id) => [documentLink(id), " "])));
    const members = h("p.quiet", h("a", { href: `${answer.url("csv")}&assignments=true`, download: "" }, "Every document\u2019s cluster, as CSV"),
      ". To slice by cluster, run phrasemine cluster INDEX --save cluster.");
    return [heading([plural(answer.rows.length, "cluster"), " in ", subject()], answer), map(answer.drawn, width()), h("div.cards.wide", answer.rows.map(card)), members];
  },
};

// A short text goes in the URL, so that its link works. A long one stays in this tab.
const pasted = () => get("text") || (get("pasted") && sessionStorage.getItem("pasted")) || "";

const keywords = {
  title: "Keywords", uses: ["text", "pasted"], standsAlone: true,
  above() {
    const box = h("textarea", { rows: 9, "aria-label": "Text or page source", placeholder: "Paste a text, or the source of a web page" }, pasted());
    const onclick = () => {
      const isShort = encodeURIComponent(box.value).length < 2000;
      if (!isShort) sessionStorage.setItem("pasted", box.value.slice(0, 2_500_000));
      go({ text: isShort && box.value, pasted: !isShort && Date.now() });
    };
    return [h("h1", "Keywords of any text"), box, h("p", h("button.primary", { onclick, "data-keep": "find" }, "Find keywords"))];
  },
  async draw(overview, signal) {
    if (!pasted().trim()) return null;
    const posted = { method: "POST", body: pasted() }, answer = await api("keywords", { k: 15, explain: true }, signal, posted);
    const save = async () => h("a", { href: URL.createObjectURL(await (await fetch(answer.url("csv"), posted)).blob()), download: "keywords.csv" }).click();
    if (!answer.rows.length) return empty("This text has no keywords. Try a longer one.");
    return [
      h("div.heading", h("h2", "Keywords"), h("button", { onclick: save }, "CSV")),
      table(answer.rows, { keyword: (row) => h("b", row.phrase), " ": (row) => h("span.bars", bar(row.score, 1)), "#probability": (row) => percent(row.score), "#uses": (row) => row.uses, why: (row) => h("small", row.why) }),
    ];
  },
};

export const VIEWS = { phrases, documents, compare, trends, groups, names, sentiment, clusters, keywords };
