// What a meeting is about: the fields for a new one, and for changing one.
import { api, meetingPath } from "../lib/api.js";
import { dialog, field, fileButton, form, select, suggestions } from "../lib/controls.js";
import { fill, h } from "../lib/dom.js";
import { KINDS } from "../lib/format.js";
import { address } from "../lib/links.js";

const AGENDA_EXAMPLE = "Checkout bugs (10 min)\nLaunch date (15 min)\nSupport for launch week";

/** The form's fields, and the function that sends what has been entered in them to a meeting. */
export async function meetingFields(info = {}) {
  const [scripts, series] = await Promise.all([api("api/scripts"), api("api/series")]);
  const written = { agenda: agendaText(info.agenda), anchor: info.anchor ?? "", coach: info.coach ?? "" };
  const agenda = h("textarea", { name: "agenda", rows: 5, placeholder: AGENDA_EXAMPLE }, written.agenda);
  const anchor = h("textarea", { name: "anchor", rows: 3 }, written.anchor);
  const readAgenda = async (file) => {
    agenda.value = (await api("api/text", { body: file })).text;
  };
  const scriptOptions = [
    ["", info.script ? "Keep the present script" : "No script"],
    ...scripts.map(({ name }) => [name, name]),
  ];
  const parts = {
    meeting: [
      field("Agenda", agenda, "One item a line, with its minutes if you want a clock."),
      h("p", {}, fileButton("Read the agenda from a file", readAgenda)),
    ],
    coaching: [
      field(
        "Script",
        select({ name: "script" }, scriptOptions),
        h("a", { href: address({ page: "scripts" }) }, "Write or change scripts"),
      ),
      field(
        "Coach (optional)",
        h("input", { name: "coach", value: written.coach, maxlength: 200 }),
        "Cohorts compares calls by this name.",
      ),
    ],
    forum: field("What the thread is about", anchor, "If this is empty, the opening post counts."),
  };
  const own = h("div", { class: "stack" });
  const group = h("input", { name: "group", value: info.group, maxlength: 200, list: "series", autocomplete: "off" });
  const fields = [
    field("Title", h("input", { name: "title", value: info.title, maxlength: 1000, autocomplete: "off" })),
    own,
    field("Series or team (optional)", group, "Meetings with the same name here are compared under Trends."),
    suggestions(
      "series",
      series.map(({ name }) => name),
    ),
  ];

  async function save(id, values) {
    // A new meeting leaves its kind unsaid unless one was chosen, so that an uploaded file's own kind counts.
    const event = { type: "meeting", title: values.title.trim() || null, group: values.group.trim() || null };
    if (values.kind && values.kind !== (info.kind ?? "meeting")) event.kind = values.kind;
    for (const name of Object.keys(written))
      if (name in values && values[name] !== written[name]) event[name] = values[name].trim() || null;
    const script = scripts.find(({ name }) => name === values.script);
    await api(meetingPath(id, "/events"), { body: event });
    if (script) await api(meetingPath(id, "/script"), { method: "PUT", body: new Blob([script.text]) });
  }

  return { fields, save, showKind: (kind) => fill(own, parts[kind]) };
}

export async function showDetails(meeting) {
  const { fields, save, showKind } = await meetingFields(meeting.info);
  const submit = async (values) => {
    await save(meeting.id, values);
    box.close();
  };
  const kind = meeting.info.kind ?? "meeting";
  // These two have the same analyzers. Making a thread of either would discard its polls, notes and checklist.
  const kinds = ["meeting", "coaching"].map((name) => [name, KINDS[name]]);
  const choice = select({ name: "kind", onchange: () => showKind(choice.value) }, kinds, kind);
  showKind(kind);
  const box = dialog(
    "Details",
    form(
      submit,
      kind !== "forum" && field("Kind", choice, "A coaching call can be given a script."),
      fields,
      h("p", { class: "muted small" }, "A change counts from now on."),
      h("button", { class: "primary" }, "Save"),
    ),
  );
}

/** As a list, so that an item's notes are not read back as items. */
function agendaText(items) {
  return (items ?? []).map((item, at) => `${at + 1}. ${item.replaceAll("\n", "\n   - ")}`).join("\n");
}
