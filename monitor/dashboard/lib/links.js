// Addresses within the dashboard, and links for other people.
import { api, meetingPath, query } from "./api.js";
import { button, toast } from "./controls.js";
import { h } from "./dom.js";

/** address({meeting: id, page: "vote"}) */
export function address(fields = {}) {
  return `#${query(fields).slice(1)}`;
}

/** A new link to one meeting. `page` is where it opens, if not the role's usual page. */
export async function createLink(meeting, { role, name, page }) {
  const { token } = await api(meetingPath(meeting, "/links"), { body: { role, name: name || null } });
  return new URL(address({ meeting, page, token }), location.href).href;
}

export function outsideLink(url, text) {
  return h("a", { href: url, target: "_blank", rel: "noreferrer" }, text);
}

export function copyable(name, text) {
  const attributes = { readonly: true, "aria-label": name, onfocus: () => field.select() };
  const rows = text.split("\n").length;
  const field =
    rows > 1 ? h("textarea", { ...attributes, rows, class: "code" }, text) : h("input", { ...attributes, value: text });
  const copy = async () => {
    field.select();
    if (!navigator.clipboard) return toast("Press Ctrl-C to copy."); // it exists only on HTTPS and localhost
    await navigator.clipboard.writeText(text);
    toast("Copied.");
  };
  return h("div", { class: "row copyable" }, h("span", {}, name), field, button("Copy", copy));
}
