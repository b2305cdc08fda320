// Elements are built from nodes and strings, never from markup, so users' text stays text.

/** h("button", {class: "primary", onclick: run}, "Save"). Null and false attributes and children are left out. */
export function h(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

const CONTROLS = "a, button, input, select, textarea, summary, [tabindex]";
const present = (children) => children.flat(Infinity).filter((child) => child != null && child !== false);

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value != null && value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...present(children));
  return element;
}

/** Replaces an element's children, taking them as `h` does. */
export function fill(element, ...children) {
  const restoreFocus = rememberFocus(element);
  element.replaceChildren(...present(children));
  restoreFocus();
  return element;
}

/** Returns a function that focuses the control that has the name and place, in `parent`, of the one focused now. */
export function rememberFocus(parent) {
  const focused = document.activeElement;
  const nameOf = (control) => `${control.tagName} ${control.ariaLabel ?? control.textContent}`;
  const namesakes = () => [...parent.querySelectorAll(CONTROLS)].filter((one) => nameOf(one) === nameOf(focused));
  const place = parent !== focused && parent.contains(focused) ? namesakes().indexOf(focused) : -1;
  return () => place >= 0 && namesakes()[place]?.focus({ preventScroll: true });
}

const awaited = new WeakMap();

/** Fills an element with `view` of an answer, or with why there is none, unless another has been asked for since. */
export async function fillWhenReady(element, answer, view, meanwhile) {
  awaited.set(element, answer);
  if (meanwhile) fill(element, h("p", { class: "muted", role: "status" }, meanwhile));
  const [{ status, value, reason }] = await Promise.allSettled([answer]);
  if (awaited.get(element) !== answer) return;
  fill(element, status === "fulfilled" ? view(value) : h("p", { class: "problem", role: "alert" }, reason.message));
}

/** Rewriting unchanged text would make a screen reader say it again. */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** Makes `wanted` the children of `parent`. Those that are in place are not touched, and the focus stays. */
function arrange(parent, wanted) {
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
export function keyedList(parent, keyOf, create, update = () => {}) {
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
