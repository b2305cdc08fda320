// The saved scripts, an editor, and a box in which to try what a coach might say.
import { api, query } from "../lib/api.js";
import { button, confirmThen, field, fileButton, form, toast } from "../lib/controls.js";
import { fill, h, settled } from "../lib/dom.js";
import { address } from "../lib/links.js";
import { trialView } from "../views/script-trial.js";

const EXAMPLE = `## Welcome (due 1:00)
Thank you for making time today. How have things been since we last spoke?

## Agree on one goal
What is the one thing that you would most like to change before our next call?

## Close (optional)
Let's put our next call in the calendar now.

## Do not say
- You should have known
`;
const FORMAT =
  "A heading for each step, with its wording beneath. After a heading: (optional), (any order) or (due 2:00). YAML and JSON work too.";

export async function show(root, { params, signal }) {
  const scripts = await api("api/scripts", { signal });
  const saved = scripts.find(({ name }) => name === params.get("name"));
  const link = ({ name }) =>
    h(
      "a",
      { class: "button", href: address({ page: "scripts", name }), "aria-current": name === saved?.name && "true" },
      name ?? "+ New script",
    );
  const library = h("nav", { class: "row", "aria-label": "Saved scripts" }, [...scripts, {}].map(link));
  const none =
    !scripts.length &&
    h("p", { class: "muted" }, "No script is saved yet. Change this example, or read one from a file.");
  fill(
    root,
    h("h1", { class: "heading" }, "Scripts"),
    h("div", { class: "stack roomy" }, scripts.length > 0 && library, none, editor(saved, signal)),
  );
}

function editor(saved, signal) {
  // What has not been saved outlives a visit to another page.
  const draftKey = `script:${saved?.name ?? ""}`;
  const text = h(
    "textarea",
    { name: "text", class: "code", rows: 18, required: true, oninput: edited },
    sessionStorage.getItem(draftKey) ?? saved?.text ?? EXAMPLE,
  );
  const state = h("span", { class: "muted small" }, sessionStorage.getItem(draftKey) !== null && "Not saved yet");
  const [trial, tryIt] = trialView(() => text.value, suggestName, signal);
  const trySoon = settled(tryIt, 400);
  const name = h("input", { name: "name", value: saved?.name, required: true, maxlength: 200, autocomplete: "off" });
  let [suggested, fileName] = ["", ""];

  /** The name follows the script's title, or else its file's name, until someone gives another. */
  function suggestName({ title }) {
    if (name.value && name.value !== suggested) return;
    suggested = (title ?? fileName).slice(0, name.maxLength);
    name.value = suggested;
  }

  function edited() {
    sessionStorage.setItem(draftKey, text.value);
    state.textContent = "Not saved yet";
    trySoon();
  }

  function leaveFor(name) {
    sessionStorage.removeItem(draftKey);
    history.replaceState(null, "", address({ page: "scripts", name }));
    dispatchEvent(new HashChangeEvent("hashchange"));
  }

  async function save() {
    await api("api/scripts", { method: "PUT", body: { name: name.value, text: text.value, replaces: saved?.name } });
    toast("Saved.");
    leaveFor(name.value.trim());
  }

  async function read(file) {
    text.value = (await api("api/text", { body: file })).text;
    fileName = file.name.replace(/\.[^.]*$/, "");
    edited();
    await tryIt();
  }

  const remove = () => api(`api/scripts${query({ name: saved.name })}`, { method: "DELETE" }).then(() => leaveFor());
  const controls = h(
    "div",
    { class: "row" },
    h("button", { class: "primary" }, "Save"),
    fileButton("Read from a file", read),
    saved &&
      h(
        "a",
        { class: "button", href: address({ page: "start", kind: "coaching", script: saved.name }) },
        "Start a call with it",
      ),
    saved &&
      button(
        "Delete",
        () => confirmThen("Delete this script?", "Calls that have it already keep it.", "Delete", remove),
        { class: "quiet" },
      ),
    state,
  );
  tryIt();
  return h(
    "div",
    { class: "halves" },
    h("div", { class: "card" }, form(save, field("Name", name), field("Steps", text, FORMAT), controls)),
    trial,
  );
}
