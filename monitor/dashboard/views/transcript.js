import { dialog, fill, form, h } from "../lib/dom.js";
import { clock } from "../lib/format.js";

const FOLLOW_WITHIN_PIXELS = 60;

export function transcriptView(meeting) {
  const list = h("ol", { class: "turns" });
  const drafts = h("ol", { class: "turns provisional" });
  const empty = h("p", { class: "muted" }, "Nothing has been said yet.");
  const scroller = h("div", { class: "scroller", tabindex: 0, role: "group", "aria-label": "Utterances" }, empty, list, drafts);
  const drawn = new WeakMap(); // a changed utterance is a new object, so it is drawn anew

  function drawUtterances() {
    const wanted = meeting.utterances.map((row) => drawn.get(row) ?? drawn.set(row, turn(row, meeting)).get(row));
    const kept = new Set(wanted);
    for (const element of [...list.children]) if (!kept.has(element)) element.remove();
    let next = list.firstChild;
    for (const element of wanted) {
      if (element === next) next = next.nextSibling;
      else list.insertBefore(element, next);
    }
  }

  meeting.subscribe((changes) => {
    if (!changes.has("utterances") && !changes.has("provisional")) return;
    const follows = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < FOLLOW_WITHIN_PIXELS;
    if (changes.has("utterances")) drawUtterances();
    fill(drafts, meeting.provisional.map((draft) => h("li", {}, draft.speaker && `${draft.speaker}: `, draft.text)));
    empty.hidden = meeting.utterances.length + meeting.provisional.length > 0;
    if (follows) scroller.scrollTop = scroller.scrollHeight;
  });

  const jump = ({ detail: id }) => {
    const element = drawn.get(meeting.byId.get(id));
    list.querySelector(".shown")?.classList.remove("shown");
    element?.classList.add("shown");
    element?.scrollIntoView({ block: "center" });
  };
  addEventListener("jump", jump, { signal: meeting.signal });
  return h("section", { class: "card transcript", "aria-label": "Transcript" }, h("h2", {}, "Transcript"), scroller);
}

function turn(row, meeting) {
  const style = row.speaker && `color: var(--${meeting.colorOf(row.speaker)})`;
  const speaker = meeting.isAdmin
    ? h("button", { class: "speaker", style, title: "Rename or merge", onclick: () => rename(row.speaker, meeting) }, row.speaker)
    : h("span", { class: "speaker", style }, row.speaker);
  return h(
    "li",
    { "data-id": row.id, class: row.on_topic === false ? "off-topic" : null },
    h(
      "div",
      { class: "row" },
      row.speaker && speaker,
      row.start !== null && meeting.info.kind !== "forum" && h("span", { class: "muted small" }, clock(row.start)),
      row.on_topic === false && h("span", { class: "tag" }, "off topic"),
      row.url && h("a", { class: "small", href: row.url, target: "_blank", rel: "noreferrer" }, "Open"),
    ),
    h("p", {}, row.text),
  );
}

function rename(speaker, meeting) {
  const others = new Set(meeting.utterances.map((row) => row.speaker).filter((name) => name && name !== speaker));
  const submit = async ({ to }) => {
    await meeting.send({ type: "rename", speaker, to });
    box.close();
  };
  const box = dialog(
    `Rename ${speaker}`,
    form(
      submit,
      h("label", {}, "New name", h("input", { name: "to", required: true, autofocus: true, list: "speakers" })),
      h("datalist", { id: "speakers" }, [...others].map((name) => h("option", { value: name }))),
      h("p", { class: "muted" }, "Choose another speaker's name to merge the two. A merge cannot be undone."),
      h("button", { class: "primary" }, "Rename"),
    ),
  );
}
