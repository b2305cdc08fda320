import { api, meetingPath } from "../lib/api.js";
import { button, confirmThen, dialog, field, form, suggestions } from "../lib/controls.js";
import { h } from "../lib/dom.js";

export function showCorrection(row, meeting) {
  const save = async ({ text, speaker }) => {
    const body = { id: row.id, revision: row.revision, text, speaker: speaker.trim() || null };
    await api(meetingPath(meeting.id, "/corrections"), { body });
    box.close();
  };
  const remove = () => {
    box.close();
    confirmThen("Delete these words?", "They are removed everywhere, for good.", "Delete", () =>
      meeting.send({ type: "delete", id: row.id }),
    );
  };
  const box = dialog(
    "Correct the transcript",
    form(
      save,
      field("What was said", h("textarea", { name: "text", rows: 5, required: true, autofocus: true }, row.text)),
      field("Who said it", h("input", { name: "speaker", value: row.speaker, maxlength: 200, list: "speakers" })),
      suggestions("speakers", meeting.speakers),
      h("div", { class: "row spread" }, h("button", { class: "primary" }, "Save"), button("Delete…", remove)),
    ),
  );
}

export function showRename(speaker, meeting) {
  const save = async ({ to }) => {
    await meeting.send({ type: "rename", speaker, to });
    box.close();
  };
  const erase = () => {
    box.close();
    const explanation = `Everything that ${speaker} has said in this meeting is removed, for good.`;
    confirmThen("Delete all their words?", explanation, "Delete", () => meeting.send({ type: "erase", speaker }));
  };
  const name = h("input", { name: "to", required: true, maxlength: 200, autofocus: true, list: "speakers" });
  const box = dialog(
    `Rename ${speaker}`,
    form(
      save,
      field("New name", name, "Choose another speaker's name to merge the two. A merge cannot be undone."),
      suggestions(
        "speakers",
        meeting.speakers.filter((other) => other !== speaker),
      ),
      h(
        "div",
        { class: "row spread" },
        h("button", { class: "primary" }, "Rename"),
        button("Delete all their words…", erase),
      ),
    ),
  );
}
