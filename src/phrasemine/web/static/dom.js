// Elements and numbers. Strings only ever become text nodes.

const SVG_TAGS = new Set(["svg", "g", "circle", "line", "text", "title"]);

export function h(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = SVG_TAGS.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  if (attributes?.constructor !== Object) [attributes, children] = [{}, [attributes, ...children]];
  if (classes.length) node.classList.add(...classes.filter(Boolean));
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (name === "style") for (const entry of Object.entries(value)) node.style.setProperty(...entry);
    else if (value != null && value !== false) node.setAttribute(name, value === true ? "" : value);
  }
  node.append(...nodes(children));
  return node;
}

export const nodes = (children) => [children].flat(Infinity).filter((child) => child != null && child !== false);
export const number = (value) => value.toLocaleString("en");
export const plural = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

export function percent(share) {
  if (share > 0 && share < 0.0001) return "<0.01%";
  return `${(100 * share).toFixed(share > 0 && share < 0.001 ? 2 : share < 0.995 && share > 0 ? 1 : 0)}%`;
}

// `columns` maps a heading to a function of the row. A heading that starts with # is for numbers.
export function table(rows, columns) {
  const cell = (tag, name, ...content) => h(name[0] === "#" ? `${tag}.number` : tag, ...content);
  const names = Object.keys(columns);
  return h("table",
    h("thead", h("tr", names.map((name) => cell("th", name, { scope: "col" }, name.replace("#", ""))))),
    h("tbody", rows.map((row) => h("tr", names.map((name) => cell("td", name, columns[name](row)))))));
}
