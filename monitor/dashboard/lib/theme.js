// Light or dark: the system's choice, unless the user has made another. A change sends the event "theme".
const SPEAKER_COLORS = 10;
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

export function chosenTheme() {
  return localStorage.getItem("theme") ?? "";
}

/** "light", "dark", or "" for the system's. */
export function chooseTheme(theme) {
  localStorage.setItem("theme", theme);
  apply();
}

/** The present value of a colour of base.css, such as "accent" or "speaker-0". */
export function color(name) {
  const isDark = chosenTheme() ? chosenTheme() === "dark" : systemIsDark.matches;
  const lightAndDark = getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).match(/#\w+/g);
  return lightAndDark[isDark ? 1 : 0];
}

/** The name of a speaker's colour, for `color()` or `var(--name)`. */
export function speakerColor(number) {
  return `speaker-${number % SPEAKER_COLORS}`;
}

function apply() {
  document.documentElement.style.colorScheme = chosenTheme();
  dispatchEvent(new Event("theme"));
}

systemIsDark.addEventListener("change", apply);
apply();
