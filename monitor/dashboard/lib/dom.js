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

let toastTimer;

export function toast(message) {
  const element = document.getElementById("toast");
  element.textContent = message;
  element.hidden = false;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (element.hidden = true), 8000);
}

/** A modal dialog, which is removed when closed. */
export function dialog(title, ...children) {
  const close = h("button", { type: "button", onclick: () => element.close() }, "Close");
  const heading = h("div", { class: "row spread" }, h("h2", {}, title), close);
  const element = h("dialog", { "aria-label": title, onclose: () => element.remove() }, heading, children);
  document.body.append(element);
  element.showModal();
  return element;
}

/** A form that hands its named fields to `submit`, and stays on the page. */
export function form(submit, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    return submit(Object.fromEntries(new FormData(event.target, event.submitter)), event.target);
  };
  return h("form", { class: "stack", onsubmit }, children);
}

export function useStylesheet(url) {
  if (!document.querySelector(`link[href="${url}"]`)) document.head.append(h("link", { rel: "stylesheet", href: url }));
}
