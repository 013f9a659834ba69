// With no index: take a file, show its columns, and build.

import { h, nodes, table } from "./dom.js";
import { request } from "./parts.js";
import { search } from "./state.js";

export function upload(main) {
  const show = (...content) => main.replaceChildren(...nodes(content));
  const problem = (error) => error && h("div.problem", { role: "alert" }, h("pre", error.message.replace(/Pass `date_order=.*/, "Choose their order below.")));

  function ask(error) {
    const picker = h("input", { type: "file", onchange: () => send(picker.files[0]) });
    show(h("h1", "Find the phrases that matter"), problem(error),
      h("label.drop", h("b", "Drop a file here, or choose one"), "CSV, Excel, JSON, Parquet, text, HTML, PDF, docx, mail, or a zip of them. Up to 2 GB.", picker));
  }

  async function send(file) {
    if (!file) return;
    show(h("p.waiting", { role: "status" }, `Reading ${file.name}\u2026`));
    await request(`api/upload${search({ name: file.name })}`, { method: "PUT", body: file }).then((found) => confirm(file.name, found), ask);
  }

  function confirm(name, found, error) {
    const boxes = Object.keys(found.columns).map((column) => h("input", { type: "checkbox", value: column, checked: found.text.includes(column) }));
    const paragraphs = h("input", { type: "checkbox" });
    const order = h("select", [["", "automatic"], ["dmy", "day first"], ["mdy", "month first"], ["ymd", "year first"]].map(([value, label]) => h("option", { value }, label)));
    const onclick = () => {
      const text = boxes.filter((box) => box.checked).map((box) => box.value), again = (error) => confirm(name, { ...found, text }, error);
      if (!text.length) return again(new Error("Tick the column that holds the text."));
      request(`api/build${search({ text, paragraphs: paragraphs.checked, date_order: order.value })}`, { method: "POST" }).then(() => watch(again), again);
    };
    show(h("h1", name), problem(error), h("p.quiet", "The ticked columns are mined for phrases. The others become fields to slice by."),
      table(boxes, { "text?": (box) => h("label", box, box.value), example: (box) => h("span.quiet", found.columns[box.value], box.value === found.id && " (the id)") }),
      h("div.controls", h("label", paragraphs, "Make each paragraph a document"), h("label", "Dates", order)),
      h("p.actions", h("button.primary", { onclick }, "Build the index"), h("button", { onclick: () => ask() }, "Another file")));
  }

  async function watch(failed) {
    const stage = h("p", { role: "status" }), progress = h("progress", { max: 1, "aria-label": "Progress" });
    show(h("h1", "Building the index"), progress, stage, h("p.quiet", "The first build on a machine also compiles, for some seconds."));
    for (;;) {
      const status = await request("api/status").catch((error) => ({ error: error.message }));
      if (status.error) return failed(new Error(status.error));
      if (status.ready) return location.assign("./");
      [progress.value, stage.textContent] = [status.done, `${status.stage}\u2026`];
      await new Promise((resolve) => setTimeout(resolve, 150));
    }
  }

  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => (event.preventDefault(), send(event.dataTransfer.files[0])));
  return { ask, watch };
}
