import { api } from "../lib/api.js";
import { refreshNow } from "../lib/connection.js";
import { select } from "../lib/controls.js";
import { h, settled } from "../lib/dom.js";
import { address } from "../lib/links.js";

/**
 * A row of filters, kept in the address so that they survive a reload: `controls`, which are named fields, and the
 * series. Resolves to the element and to a function that gives the values.
 */
export async function filtersView(page, { params, signal }, ...controls) {
  const names = (await api("api/series", { signal })).map(({ name }) => [name, name]);
  const series =
    names.length > 0 &&
    select({ name: "series", "aria-label": "Series or team" }, [["", "All series and teams"], ...names]);
  const values = () => Object.fromEntries(new FormData(element));
  const apply = settled(() => {
    if (!element.isConnected) return;
    history.replaceState(null, "", address({ page, ...values() }));
    refreshNow();
  }, 150);
  const element = h(
    "form",
    { class: "row filters", role: "search", oninput: apply, onsubmit: (event) => event.preventDefault() },
    controls,
    series,
  );
  for (const control of element.elements) {
    if (control.type === "checkbox") control.checked = params.has(control.name);
    else if (params.has(control.name)) control.value = params.get(control.name);
  }
  return [element, values];
}
