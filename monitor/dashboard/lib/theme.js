// Light or dark: the system's choice, unless the user has made another. A change sends the event "theme".
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

export function chosenTheme() {
  return localStorage.getItem("theme") ?? "";
}

/** "light", "dark", or "" for the system's. */
export function chooseTheme(theme) {
  localStorage.setItem("theme", theme);
  apply();
}

export function isDark() {
  return chosenTheme() ? chosenTheme() === "dark" : systemIsDark.matches;
}

function apply() {
  document.documentElement.style.colorScheme = chosenTheme();
  dispatchEvent(new Event("theme"));
}

systemIsDark.addEventListener("change", apply);
apply();
