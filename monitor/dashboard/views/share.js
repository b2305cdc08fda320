import { api, meetingPath } from "../lib/api.js";
import { dialog, fill, form, h } from "../lib/dom.js";
import { copyable, createLink } from "../lib/links.js";

const ROLES = {
  view: "Watch: transcript, readings and alerts",
  contribute: "Speak: their microphone, under their name",
  vote: "Vote in polls",
  coach: "Coach's view: checklist and private notes",
};

export function showShare(meeting) {
  const created = h("div", { class: "stack" });
  const existing = h("div", { class: "stack" });

  async function list() {
    const revoke = (link) => api(meetingPath(meeting.id, `/links/${link.link}`), { method: "DELETE" }).then(list);
    const row = (link) =>
      h(
        "div",
        { class: "row spread" },
        `${link.name ?? "Anyone"} (${link.role})`,
        h("button", { type: "button", onclick: () => revoke(link) }, "Revoke"),
      );
    fill(existing, (await api(meetingPath(meeting.id, "/links"))).map(row));
  }

  async function create({ role, name }) {
    created.append(copyable(name || "Link", await createLink(meeting.id, { role, name })));
    await list();
  }

  const options = Object.entries(ROLES).map(([value, text]) => h("option", { value }, text));
  dialog(
    "Share this meeting",
    form(
      create,
      h("label", {}, "The link lets them", h("select", { name: "role" }, options)),
      h("label", {}, "Their name", h("input", { name: "name", maxlength: 200 })),
      h("button", { class: "primary" }, "Create link"),
    ),
    created,
    existing,
  );
  return list();
}
