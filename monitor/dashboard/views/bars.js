import { h } from "../lib/dom.js";

/** Each part is a share, and perhaps a colour of base.css. */
export function bar(...parts) {
  const part = ([share, color = "accent"]) =>
    h("span", { style: `width: ${100 * Math.min(1, share)}%; background: var(--${color})` });
  return h("span", { class: "bar" }, parts.map(part));
}

/** A name and a figure above a bar. */
export function shareBar(name, share, figure, color) {
  return h(
    "div",
    {},
    h("div", { class: "row spread" }, h("span", {}, name), h("strong", {}, figure)),
    bar([share, color]),
  );
}
