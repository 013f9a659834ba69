// Charts whose every mark is a link, in the page's own colours.

import { h, percent } from "./dom.js";
import { CLOSED, go } from "./state.js";

// Each bar has a `value` and a `title`, and perhaps a grey `whole` behind it and a `pick` action.
export function columns(bars, labels, kind = "") {
  const most = Math.max(...bars.map((bar) => bar.value), 1e-12);
  const largest = Math.max(...bars.map((bar) => bar.whole ?? 0), 1e-12);
  const column = ({ value, whole, title, pick }) => h(pick ? "button" : "span",
    { title, "aria-label": title, role: pick ? null : "img", ...(pick && { onclick: pick }) },
    whole && h("i.whole", { style: { height: `${(100 * whole) / largest}%` } }) || null,
    h("i", { style: { height: value ? `max(1px, ${(100 * value) / most}%)` : 0 } }));
  const starts = labels.map((label) => label.split(" to ")[0].replace(/Q(\d)/, (_, quarter) => `${3 * quarter - 2}`.padStart(2, 0)).replace(/T\d\d$/, "$&:00"))
    .map((start) => (isNaN(start) ? Date.parse(start) : +start));
  const step = Math.min(...starts.slice(1).map((start, at) => start - starts[at]));
  const gap = (at) => Math.round((starts[at] - starts[at - 1]) / step) - 1; // periods with no document
  const spaced = bars.map((bar, at) => [gap(at) > 0 && h("span", { style: { flex: gap(at) } }), column(bar)]);
  const ends = [labels[0]?.split(" to ")[0], labels.at(-1)?.split(" to ").at(-1)];
  return h(`figure.columns.${kind}`, h("div", spaced), h("figcaption", ends.map((end) => h("span", end))));
}

const ruler = document.createElement("canvas").getContext("2d");
const overlaps = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

// The first free place around a point, or nothing.
function placeLabel(point, text, taken, frame) {
  ruler.font = `12px ${getComputedStyle(document.body).fontFamily}`;
  const width = ruler.measureText(text).width + 4, height = 16;
  const shifts = [[5, -8], [-5 - width, -8], [-width / 2, -20], [-width / 2, 4], [3, -18], [3, 2], [-3 - width, -18], [-3 - width, 2]];
  return shifts.map(([x, y]) => ({ x: point.x + x, y: point.y + y, width, height })).find((box) =>
    box.x > frame.left && box.x + width < frame.width && box.y > 0 && box.y + height < frame.bottom
    && !taken.some((other) => overlaps(box, other)));
}

// Shares on two logarithmic axes. Earlier rows get their labels first.
export function scatter(rows, names, sizes, width) {
  const height = Math.min(540, Math.max(360, width * 0.62)), frame = { left: 46, bottom: height - 38, width };
  const shares = rows.map((row) => [Math.max(row.docs_a, 0.5) / sizes[0], Math.max(row.docs_b, 0.5) / sizes[1]].map(Math.log10));
  const [across, up] = [[1, frame.left + 12, width - 24], [0, frame.bottom - 12, 18]].map(([side, from, to]) => {
    const low = Math.min(...shares.map((pair) => pair[side])), high = Math.max(low + 0.5, ...shares.map((pair) => pair[side]));
    const ticks = [-5, -4, -3, -2, -1, 0].flatMap((power) => (width < 500 ? [power] : [power, power + Math.log10(3)])).filter((tick) => tick >= low && tick <= high);
    return { low, high, ticks, at: (value) => from + ((value - low) / (high - low)) * (to - from) };
  });
  const points = shares.map(([a, b]) => ({ x: across.at(b), y: up.at(a) }));
  const taken = points.map(({ x, y }) => ({ x: x - 2, y: y - 2, width: 4, height: 4 }));
  const marks = rows.map((row, at) => {
    const box = placeLabel(points[at], row.phrase, taken, frame);
    if (box) taken.push(box);
    return h(`g.point.${row.side === "b" ? "second" : ""}`, { onclick: () => go({ ...CLOSED, phrase: row.phrase, scope: row.scope }) },
      h("title", `${row.phrase}: ${percent(row.docs_a / sizes[0])} against ${percent(row.docs_b / sizes[1])}`),
      h("circle", { cx: points[at].x, cy: points[at].y, r: box ? 3 : 2.2 }),
      box && h("text", { x: box.x + 2, y: box.y + 12 }, row.phrase));
  });
  const tick = (value) => `${+(100 * 10 ** value).toPrecision(1)}%`;
  const [from, to] = [Math.max(across.low, up.low), Math.min(across.high, up.high)];
  return h("svg.scatter", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": "The phrases' shares in both slices" },
    across.ticks.map((value) => [h("line", { x1: across.at(value), x2: across.at(value), y1: 0, y2: frame.bottom }),
      h("text.axis", { x: across.at(value), y: frame.bottom + 14, "text-anchor": "middle" }, tick(value))]),
    up.ticks.map((value) => [h("line", { x1: frame.left, x2: width, y1: up.at(value), y2: up.at(value) }),
      h("text.axis", { x: frame.left - 3, y: up.at(value) + 4, "text-anchor": "end" }, tick(value))]),
    from < to && h("line.equal", { x1: across.at(from), y1: up.at(from), x2: across.at(to), y2: up.at(to) }),
    h("text.axis", { x: width / 2, y: height - 4, "text-anchor": "middle" }, `share of ${names[1]}`),
    h("text.axis", { transform: `translate(9 ${frame.bottom / 2}) rotate(-90)`, "text-anchor": "middle" }, `share of ${names[0]}`),
    marks);
}

export const hue = (cluster) => ({ "--hue": (210 + 137.5 * (cluster - 1)) % 360 });

export function map(dots, width) {
  const height = Math.min(380, width * 0.8);
  const [x, y] = [["x", width], ["y", height]].map(([name, size]) => {
    const low = Math.min(...dots.map((dot) => dot[name])), high = Math.max(...dots.map((dot) => dot[name]));
    return (dot) => 14 + ((dot[name] - low) / (high - low || 1)) * (size - 28);
  });
  const middle = (values) => values.sort((a, b) => a - b)[values.length >> 1];
  const labels = [...new Set(dots.map((dot) => dot.cluster))].map((cluster) => {
    const own = dots.filter((dot) => dot.cluster === cluster);
    return h("text.centre", { x: middle(own.map(x)), y: middle(own.map(y)) + 5 }, cluster);
  });
  return h("svg.map", { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": "A map of the documents" },
    dots.map((dot) => h("circle", { cx: x(dot), cy: y(dot), r: 3, style: hue(dot.cluster), onclick: () => go({ doc: dot.id, at: null }) }, h("title", dot.id))),
    labels);
}
