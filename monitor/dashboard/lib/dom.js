// Elements are built from nodes and strings, never from markup, so users' text stays text.

/** h("button", {class: "primary", onclick: run}, "Save"). Null and false attributes and children are left out. */
export function h(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** Replaces an element's children, taking them as `h` does. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child != null && child !== false));
  return element;
}

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value != null && value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

export function button(text, onclick, attributes = {}) {
  return h("button", { type: "button", onclick, ...attributes }, text);
}

/** Rewriting unchanged text would make a screen reader say it again. */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** Makes `wanted` the children of `parent`. Those that are in place are not touched, and the focus stays. */
export function arrange(parent, wanted) {
  const [kept, focused] = [new Set(wanted), document.activeElement];
  for (const element of [...parent.children]) if (!kept.has(element)) element.remove();
  let next = parent.firstChild;
  for (const element of wanted) {
    if (element === next) next = next.nextSibling;
    else parent.insertBefore(element, next);
  }
  if (focused !== document.activeElement) focused.focus({ preventScroll: true });
}

/**
 * Returns a function that shows a list of items in `parent`. The element that `create` gives for a key lasts as long
 * as the key, so that it keeps the focus, and `update` fills it whenever its item differs.
 */
export function keyedList(parent, keyOf, create, update) {
  let known = new Map();
  return (items) => {
    const before = known;
    known = new Map();
    for (const item of items) {
      const [key, content] = [keyOf(item), JSON.stringify(item)];
      const element = before.get(key)?.element ?? create(item);
      if (before.get(key)?.content !== content) update(element, item);
      known.set(key, { element, content });
    }
    arrange(
      parent,
      [...known.values()].map(({ element }) => element),
    );
  };
}

/** Calls `work` once there has been no further call for a moment. */
export function settled(work, ms = 250) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(work, ms);
  };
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
  const element = h("dialog", { "aria-label": title, onclose: () => element.remove() }, heading, children);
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

/** What an empty page says: that it is empty, and what to do next. */
export function emptyState(title, ...children) {
  return h("div", { class: "card empty stack" }, h("h2", {}, title), children);
}

export function useStylesheet(url) {
  if (!document.querySelector(`link[href="${url}"]`)) document.head.append(h("link", { rel: "stylesheet", href: url }));
}
