const NUMBER = new Intl.NumberFormat();

export function clock(seconds) {
  const whole = Math.max(0, Math.floor(seconds));
  const two = (number) => String(number).padStart(2, "0");
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  return hours ? `${hours}:${two(minutes)}:${two(whole % 60)}` : `${minutes}:${two(whole % 60)}`;
}

export function percent(share) {
  return `${Math.round(share * 100)}%`;
}

export function count(number, noun) {
  return `${NUMBER.format(number)} ${noun}${number === 1 ? "" : "s"}`;
}

/** "off_script" becomes "Off script". */
export function label(name) {
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");
}

export function shortened(text, most = 14) {
  const letters = [...text];
  return letters.length > most ? `${letters.slice(0, most - 1).join("")}…` : text;
}

/** The different names in "Ana, Ben, Cy". */
export function namesIn(text) {
  return [...new Set(text.split(",").map((name) => name.trim()))].filter(Boolean);
}

export const KINDS = { meeting: "Meeting", coaching: "Coaching call", forum: "Forum thread" };

/** What a meeting is called: its title, or else its coach, or else `fallback`. */
export function meetingName({ title, coach }, fallback) {
  return title ?? (coach ? `${coach}` : fallback);
}

/** The line beside a meeting's name. */
export function meetingFacts({ title, kind, coach, group }, utterances) {
  const size = count(utterances, kind === "forum" ? "post" : "utterance");
  return [KINDS[kind], title && coach, group, size].filter(Boolean).join(" · ");
}

const DAY_AND_TIME = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export function dayAndTime(date) {
  return DAY_AND_TIME.format(new Date(date));
}
