import { api, meetingPath } from "../lib/api.js";
import { button, dialog, field, form, select } from "../lib/controls.js";
import { fill, h } from "../lib/dom.js";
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
        button("Revoke", () => revoke(link)),
      );
    fill(existing, (await api(meetingPath(meeting.id, "/links"))).map(row));
  }

  async function create({ role, name }) {
    created.append(copyable(name || "Link", await createLink(meeting.id, { role, name })));
    await list();
  }

  dialog(
    "Share this meeting",
    form(
      create,
      field("The link lets them", select({ name: "role" }, Object.entries(ROLES))),
      field("Their name", h("input", { name: "name", maxlength: 200 })),
      h("button", { class: "primary" }, "Create link"),
    ),
    created,
    existing,
  );
  return list();
}
