// Buttons, fields, forms and dialogs, which behave the same on every page.
import { h, rememberFocus } from "./dom.js";

/** It acts once at a time, and once for a double click, whose second half would hit whatever has taken its place. */
export function button(text, act, attributes = {}) {
  const onclick = async (event) => {
    if (event.detail > 1 || element.ariaBusy) return;
    element.ariaBusy = "true";
    try {
      await act();
    } finally {
      element.ariaBusy = null;
    }
  };
  const element = h("button", { type: "button", onclick, ...attributes }, text);
  return element;
}

let toastTimer;

export function toast(message) {
  const element = document.getElementById("toast");
  element.textContent = message;
  element.hidePopover();
  element.showPopover(); // last, so that it stands above an open dialog
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => element.hidePopover(), 8000);
}

/** A modal dialog, which is removed when closed. */
export function dialog(title, ...children) {
  const close = button("Close", () => element.close());
  const heading = h("div", { class: "row spread" }, h("h2", {}, title), close);
  // The browser gives the focus back only to the very control that had it, which may have been redrawn by then.
  const restoreFocus = rememberFocus(document.activeElement.closest("li, section") ?? document.body);
  const onclose = () => {
    element.remove();
    restoreFocus();
  };
  const element = h("dialog", { "aria-label": title, onclose }, heading, children);
  document.body.append(element);
  element.showModal();
  return element;
}

/** Asks before something that cannot be undone. */
export function confirmThen(title, explanation, action, work) {
  const submit = async () => {
    await work();
    box.close();
  };
  const box = dialog(title, form(submit, h("p", {}, explanation), h("button", { class: "danger" }, action)));
}

/** A form that hands its named fields to `submit`, once at a time, and shows a refusal beneath them. */
export function form(submit, ...children) {
  const problem = h("p", { class: "problem", role: "alert", hidden: true });
  const onsubmit = async (event) => {
    event.preventDefault();
    if (element.ariaBusy) return;
    [element.ariaBusy, problem.hidden] = ["true", true];
    try {
      await submit(Object.fromEntries(new FormData(element, event.submitter)), element);
    } catch (error) {
      if (error.status === undefined) throw error;
      [problem.textContent, problem.hidden] = [error.message, false];
    } finally {
      element.ariaBusy = null;
    }
  };
  const element = h("form", { class: "stack", onsubmit }, children, problem);
  return element;
}

/** A control under its name, with a hint beneath. */
export function field(name, control, hint) {
  return h("div", {}, h("label", {}, name, control), hint && h("p", { class: "muted small" }, hint));
}

/** `options` are pairs of a value and its text. */
export function select(attributes, options, chosen) {
  const option = ([value, text]) => h("option", { value, selected: value === chosen }, text);
  return h("select", attributes, options.map(option));
}

/** A button that opens the file chooser, and hands the chosen file to `take`. */
export function fileButton(text, take) {
  const onchange = async () => {
    const [file] = input.files;
    input.value = ""; // so that the same file can be chosen again
    if (file) await take(file);
  };
  const input = h("input", { type: "file", class: "unseen", onchange });
  return h("label", { class: "button" }, text, input);
}

/** What a field whose `list` is `id` suggests. */
export function suggestions(id, values) {
  return h(
    "datalist",
    { id },
    values.map((value) => h("option", { value })),
  );
}

/** What an empty page says: that it is empty, and what to do next. */
export function emptyState(title, ...children) {
  return h("div", { class: "card empty stack" }, h("h2", {}, title), children);
}
