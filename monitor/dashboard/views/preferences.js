import { canNotify, notifies, setNotifies } from "../lib/announce.js";
import { signOut } from "../lib/api.js";
import { button, dialog, field, select, toast } from "../lib/controls.js";
import { h } from "../lib/dom.js";
import { chooseTheme, chosenTheme } from "../lib/theme.js";

const THEMES = { "": "As the system", light: "Light", dark: "Dark" };

export function preferencesView(access) {
  return button("Preferences", () => show(access), { class: "quiet small" });
}

function show(access) {
  const theme = select({ onchange: () => chooseTheme(theme.value) }, Object.entries(THEMES), chosenTheme());
  const notify = h("input", { type: "checkbox", checked: notifies(), disabled: !canNotify, onchange: toggle });

  async function toggle() {
    const wanted = notify.checked;
    notify.checked = await setNotifies(wanted);
    if (wanted && !notify.checked) toast("The browser blocks notifications. Allow them beside the address bar.");
  }

  dialog(
    "Preferences",
    field("Theme", theme),
    h("label", { class: "row" }, notify, "Desktop notifications for new alerts on the open page"),
    access?.role === "admin" &&
      h("p", { class: "row" }, button("Sign out", signOut), access.workspace && `Workspace: ${access.workspace}`),
  );
}
