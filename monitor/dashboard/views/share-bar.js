import { h } from "../lib/dom.js";

/** A name, a figure, and a bar filled to `share` in a colour of base.css. */
export function shareBar(name, share, figure, color = "accent") {
  return h(
    "div",
    {},
    h("div", { class: "row spread" }, h("span", {}, name), h("strong", {}, figure)),
    h("div", { class: "bar" }, h("span", { style: `width: ${share * 100}%; background: var(--${color})` })),
  );
}
