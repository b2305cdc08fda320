// A new meeting. How its talk comes in is chosen next, on its own page.
import { randomId } from "../lib/api.js";
import { form } from "../lib/controls.js";
import { fill, h } from "../lib/dom.js";
import { KINDS } from "../lib/format.js";
import { address } from "../lib/links.js";
import { forumsView } from "../views/forums.js";
import { meetingFields } from "../views/meeting-form.js";

const PURPOSES = { meeting: "Keep to an agenda", coaching: "Follow a script", forum: "Catch off-topic posts" };

export async function show(root, { access, params, signal }) {
  const { fields, save, showKind } = await meetingFields();
  const id = `${new Date().toISOString().slice(0, 10)}-${randomId()}`;
  const forums = h("div", { class: "stack" });
  let kind = params.get("kind") in KINDS ? params.get("kind") : "meeting";

  function choose(chosen) {
    kind = chosen;
    showKind(kind);
    forums.hidden = kind !== "forum";
    if (!forums.hidden && !forums.firstChild)
      fill(forums, forumsView(access, signal), h("h2", {}, "Or make a thread for a file or a program"));
  }

  async function create(values) {
    await save(id, { ...values, kind });
    location.hash = address({ meeting: id });
  }

  const option = ([value, name]) =>
    h(
      "label",
      { class: "option" },
      h("input", { type: "radio", name: "kind", value, checked: value === kind, onchange: () => choose(value) }),
      h("span", {}, h("strong", {}, name), h("span", { class: "muted small" }, PURPOSES[value])),
    );
  const kinds = h(
    "fieldset",
    { class: "choices" },
    h("legend", { class: "unseen" }, "Kind"),
    Object.entries(KINDS).map(option),
  );
  const card = h(
    "div",
    { class: "card stack roomy" },
    kinds,
    forums,
    form(create, fields, h("button", { class: "primary" }, "Create")),
  );
  choose(kind);
  fill(root, h("div", { class: "column" }, h("h1", { class: "heading" }, "New meeting"), card));
  const script = root.querySelector("[name=script]");
  if (script) script.value = params.get("script") ?? "";
}
