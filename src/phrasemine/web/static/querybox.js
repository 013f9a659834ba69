// The query box, and its completions.

import { h, number } from "./dom.js";
import { api } from "./parts.js";
import { CLOSED, get, go } from "./state.js";

const DEBOUNCE_MS = 60;
const input = document.getElementById("query"), list = document.getElementById("suggestions");
let timer, controller, offered = [], chosen = -1, isTyping = false;

function show(rows, active = -1) {
  [offered, chosen] = [rows, active];
  list.replaceChildren(...rows.map((row, at) => h("li",
    { id: `suggestion-${at}`, role: "option", "aria-selected": String(at === active), onpointerdown: (event) => (event.preventDefault(), accept(row)) },
    h("span", row.text), h("small", row.docs == null ? row.kind : number(row.docs)))));
  list.style.setProperty("--typed", `${input.selectionStart}ch`);
  list.hidden = !rows.length;
  input.setAttribute("aria-expanded", rows.length > 0);
  input.setAttribute("aria-activedescendant", active < 0 ? "" : `suggestion-${active}`);
}

function close() {
  controller?.abort();
  show([]);
}

async function suggest() {
  controller?.abort();
  const { signal } = (controller = new AbortController());
  const text = input.value.slice(0, input.selectionStart), rest = input.value.slice(text.length);
  const answer = await api("complete", { text }, signal).catch(() => null);
  const before = [...text].slice(0, answer?.start).join("");
  if (!signal.aborted) show((answer?.rows ?? []).map((row) => ({ ...row, before, rest })));
}

// One run of typing is one step of the history. A half-typed query keeps the last answer in view.
function apply(isFinal) {
  clearTimeout(timer);
  const text = input.value;
  const isOpen = text.split('"').length % 2 === 0 || /(:|\(|\b(AND|OR|NOT|NEAR))\s*$/.test(text);
  if (isOpen && !isFinal) return;
  const replace = isTyping;
  isTyping = !isFinal;
  go({ ...CLOSED, q: text, k: null }, { replace });
}

function accept(row) {
  const typed = row.before + row.text + (row.kind === "field" ? "" : " ");
  input.value = typed + row.rest;
  input.setSelectionRange(typed.length, typed.length);
  close();
  if (row.kind === "field") suggest();
  else apply(true);
}

input.addEventListener("input", () => {
  clearTimeout(timer);
  timer = setTimeout(() => (apply(false), suggest()), DEBOUNCE_MS);
});
input.addEventListener("blur", () => ((isTyping = false), close()));
input.addEventListener("keydown", (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.isComposing) return;
  if (step && offered.length) show(offered, ((chosen + 1 + step + offered.length + 1) % (offered.length + 1)) - 1);
  else if (event.key === "Enter") chosen < 0 ? (close(), apply(true)) : accept(offered[chosen]);
  else if (event.key === "Escape" && offered.length) (close(), event.stopPropagation());
  else return;
  event.preventDefault();
});
addEventListener("popstate", () => ((isTyping = false), clearTimeout(timer), (input.value = get("q"))));
addEventListener("keydown", (event) => {
  if (event.key === "/" && !event.target.matches("input, textarea, select")) (event.preventDefault(), input.focus(), input.select());
});

export const isDraft = () => isTyping;

export function showQuery() {
  if (document.activeElement !== input || !input.value) input.value = get("q");
}
