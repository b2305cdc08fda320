import { h } from "../lib/dom.js";

/** Words after a title, or false if there are none. */
export function tagsView(title, words) {
  const tag = (word) => h("span", { class: "tag" }, word);
  return words.length > 0 && h("p", { class: "row" }, title, words.map(tag));
}
