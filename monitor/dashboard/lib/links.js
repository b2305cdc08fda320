// Addresses within the dashboard, and links for other people.
import { api, meetingPath } from "./api.js";
import { h, toast } from "./dom.js";

/** address({meeting: id, page: "vote"}) */
export function address(fields = {}) {
  return `#${new URLSearchParams(Object.entries(fields).filter(([, value]) => value))}`;
}

/** A new link to one meeting. `page` is where it opens, if not the role's usual page. */
export async function createLink(meeting, { role, name, page }) {
  const { token } = await api(meetingPath(meeting, "/links"), { body: { role, name: name || null } });
  return new URL(address({ meeting, page, token }), location.href).href;
}

export function copyable(name, text) {
  const field = h("input", { readonly: true, value: text, "aria-label": name, onfocus: () => field.select() });
  const copy = async () => {
    field.select();
    if (!navigator.clipboard) return toast("Press Ctrl-C to copy."); // it exists only on HTTPS and localhost
    await navigator.clipboard.writeText(text);
    toast("Copied.");
  };
  return h("div", { class: "row copyable" }, h("span", {}, name), field, h("button", { type: "button", onclick: copy }, "Copy"));
}
