import { fill, form, h } from "../lib/dom.js";
import { clock } from "../lib/format.js";

export default {
  title: "Private notes",
  order: 8,
  analyzer: "notes",
  applies: (meeting) => !meeting.isAdmin || Boolean(meeting.info.script) || meeting.info.kind === "coaching",
  mount(body, meeting) {
    const list = h("div", { class: "stack", "aria-live": "polite" });
    const send = async ({ text }, element) => {
      await meeting.send({ type: "note", text });
      element.reset();
    };
    const field = h(
      "label",
      {},
      "Note to the coach",
      h("input", { name: "text", required: true, maxlength: 1000, autocomplete: "off" }),
    );
    fill(body, meeting.isAdmin && form(send, field, h("button", { class: "primary" }, "Send note")), list);
    const none = meeting.isAdmin
      ? "Only you and holders of a coach link see notes."
      : "No note from your supervisor yet.";
    return ({ notes }) => fill(list, notes.length ? notes.toReversed().map(note) : h("p", { class: "muted" }, none));
  },
};

function note({ text, time }, index) {
  return h(
    "p",
    {},
    time != null && h("span", { class: "muted small" }, `${clock(time)} `),
    index ? text : h("strong", {}, text),
  );
}
