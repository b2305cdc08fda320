// Tells people who are not looking: through the screen reader and, if they have asked for it, on the desktop.
import { alertKey, alertName } from "./alerts.js";
import { h } from "./dom.js";

const MOST_AT_ONCE = 3;
const KEPT_MS = 10_000;

// Android has the class, but lets only service workers make one.
export const canNotify = "Notification" in globalThis && !navigator.userAgent.includes("Android");

export function notifies() {
  return canNotify && Notification.permission === "granted" && localStorage.getItem("notify") === "true";
}

/** Resolves to whether notifications are on afterwards, which the browser may refuse. */
export async function setNotifies(wanted) {
  localStorage.setItem("notify", wanted && (await Notification.requestPermission()) === "granted");
  return notifies();
}

export function say(text) {
  const line = document.getElementById("announcements").appendChild(h("p", {}, text));
  setTimeout(() => line.remove(), KEPT_MS);
}

/**
 * Returns a function that takes the open alerts, as {meeting, title, alert}, and announces those that are new.
 * What is open at the first call is on the page for anyone to read, and is not announced.
 */
export function alertAnnouncer() {
  let known;
  return (entries) => {
    const fresh = known ? entries.filter((entry) => !known.has(alertKey(entry))) : [];
    known = new Set(entries.map(alertKey));
    for (const entry of fresh.slice(0, MOST_AT_ONCE)) announce(entry, alertKey(entry));
  };
}

function announce({ meeting, title, alert }, tag) {
  const heading = `${alertName(alert.kind)} in ${title ?? meeting}`;
  const body = `${alert.message} ${alert.next_step ?? ""}`.trim();
  say(`${heading}. ${body}`);
  if (notifies()) new Notification(heading, { body, tag }).onclick = () => focus();
}
