// All state is in the URL.

let render = () => {};
export const state = () => new URLSearchParams(location.search);
export const get = (name, otherwise = "") => state().get(name) || otherwise;
export const query = () => get("q").trim() || "*";

export function search(values, base = new URLSearchParams()) {
  for (const [name, value] of Object.entries(values)) {
    base.delete(name);
    for (const one of [value].flat()) if (one != null && one !== "" && one !== false) base.append(name, one);
  }
  return `?${base}`;
}

export const href = (changes) => search(changes, state());

export function go(changes, { replace = false } = {}) {
  const url = typeof changes === "string" ? changes : href(changes);
  if (new URL(url, location).search !== location.search) history[replace ? "replaceState" : "pushState"](null, "", url);
  render();
}

export const CLOSED = { phrase: null, trail: null, doc: null, at: null, shown: null, scope: null };

export function within(clause, outer = query()) {
  if (outer === "*") return clause;
  if (` ${outer} `.includes(` ${clause} `) && !/\b(OR|NOT)\b/.test(outer)) return outer;
  return `${/\bOR\b/.test(outer.replace(/\([^()]*\)/g, "")) ? `(${outer})` : outer} ${clause}`;
}

export function start(renderer) {
  render = renderer;
  addEventListener("popstate", render);
  addEventListener("click", (event) => {
    const link = event.target.closest("a[data-go]");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(JSON.parse(link.dataset.go));
  });
  render();
}
