// The side panel that narrows the slice.

import { columns } from "./charts.js";
import { h, number, plural } from "./dom.js";
import { api, link } from "./parts.js";
import { CLOSED, go, query, within } from "./state.js";

const parts = () => query().match(/(?:"(?:[^"\\]|\\.)*"|\[[^\]]*\]|\S)+/g);
const isChosen = (clause) => parts().includes(clause) && !/\b(OR|NOT|AND)\b/.test(query().replace(/\(.*\)/, "")) && query().replace(/\(.*\)/, "").includes(clause);
const toggled = (clause) => ({ ...CLOSED, q: isChosen(clause) ? parts().filter((part) => part !== clause).join(" ") : within(clause) });

function values({ field, values, distinct }, docs) {
  const row = (one) => h("li", { style: { "--size": `${(100 * one.docs) / docs}%` } },
    link(toggled(one.query), [h("span", { title: one.value }, one.value), h("small", number(one.docs))], isChosen(one.query) ? "a.chosen" : "a"));
  return values.length > 0 && h("section",
    h("h2", field, distinct > values.length && h("small", { title: `Type ${field}: in the query box to find the others` }, number(distinct))),
    h("ul", values.map(row)));
}

export async function facets(signal) {
  const size = document.getElementById("size");
  const answer = await api("facets", { query: query() }, signal).catch(() => null);
  if (signal.aborted) return null;
  size.textContent = answer ? plural(answer.docs, "document") : "";
  if (!answer?.docs) return null;
  const bars = answer.histogram?.map((bar) => ({
    value: bar.docs, whole: bar.all_docs, pick: () => go(toggled(bar.query)),
    title: `${bar.label}: ${number(bar.docs)} of ${plural(bar.all_docs, "document")}`,
  }));
  return [
    bars && h("section", h("h2", answer.over), columns(bars, answer.histogram.map((bar) => bar.label))),
    answer.fields.map((field) => values(field, answer.docs)),
  ];
}
