import { h } from "../lib/dom.js";

/** A table that scrolls sideways on a narrow screen. Headings and cells are text or nodes. */
export function dataTable(headings, rows) {
  const head = h(
    "thead",
    {},
    h(
      "tr",
      {},
      headings.map((heading) => h("th", { scope: "col" }, heading)),
    ),
  );
  const body = h(
    "tbody",
    {},
    rows.map((cells) =>
      h(
        "tr",
        {},
        cells.map((cell) => h("td", {}, cell)),
      ),
    ),
  );
  return h(
    "div",
    { class: "sideways", tabindex: 0, role: "group", "aria-label": "Table" },
    h("table", { class: "small" }, head, body),
  );
}
