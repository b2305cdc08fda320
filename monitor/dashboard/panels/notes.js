import { field, form } from "../lib/controls.js";
import { fill, h, keyedList } from "../lib/dom.js";
import { clock } from "../lib/format.js";

export default {
  title: "Private notes",
  order: 8,
  analyzer: "notes",
  applies: (meeting) => !meeting.isAdmin || Boolean(meeting.info.script) || meeting.info.kind === "coaching",
  mount(body, meeting) {
    const list = h("div", { class: "notes", "aria-live": "polite" });
    const send = async ({ text }, element) => {
      await meeting.send({ type: "note", text });
      element.reset();
    };
    const input = h("input", { name: "text", required: true, maxlength: 1000, autocomplete: "off" });
    const none = h(
      "p",
      { class: "muted" },
      meeting.isAdmin ? "Only you and holders of a coach link see notes." : "No note from your supervisor yet.",
    );
    const writing = form(send, field("Note to the coach", input), h("button", { class: "primary" }, "Send note"));
    fill(body, meeting.isAdmin && writing, none, list);
    // Only a new note is added to the page, or a screen reader would read them all again.
    const show = keyedList(list, ({ key }) => key, note);
    return ({ notes }) => {
      none.hidden = notes.length > 0;
      show(notes.map(withKey).reverse());
    };
  },
};

/** Notes have no id, and the same one may be sent again. */
function withKey({ text, time }, at, notes) {
  const repeats = notes.slice(0, at).filter((other) => other.text === text && other.time === time).length;
  return { text, time, key: `${time} ${repeats} ${text}` };
}

function note({ text, time }) {
  return h("p", {}, time != null && h("span", { class: "muted small" }, `${clock(time)} `), text);
}
