// The state of the connection and its lag, in the corner of every page.
import { say } from "./announce.js";
import { api, isPassing } from "./api.js";

const BEAT_MS = 5000;
const PATIENCE_MS = 15_000;
const NOTICEABLE_LAG_MS = 2000;
let reportedAt = -Infinity;
let wasLost = false;

/** `state` is "live", "connecting" or "reconnecting". */
export function showConnection(state, lagMs = 0) {
  const element = document.getElementById("connection");
  const lag = lagMs < 1000 ? `${Math.ceil(lagMs)} ms` : `${(lagMs / 1000).toFixed(1)} s`;
  const live = lagMs < NOTICEABLE_LAG_MS ? ["connected", `Connected · ${lag} lag`] : ["tag warning", `⚠ ${lag} behind`];
  const others = {
    connecting: ["muted", "Connecting…"],
    reconnecting: ["tag critical", "⚠ Connection lost. Reconnecting…"],
  };
  const [style, text] = state === "live" ? live : others[state];
  [element.className, element.textContent] = [`small ${style}`, text];
  const isLost = state === "reconnecting";
  if (isLost !== wasLost) say(isLost ? "The connection is down." : "The connection is back.");
  [wasLost, reportedAt] = [isLost, performance.now()];
}

/** A request that gives up in time, because one that was sent before the machine slept may never be answered. */
export async function timed(path, signal) {
  const began = performance.now();
  const answer = await api(path, { signal: AbortSignal.any([signal, AbortSignal.timeout(PATIENCE_MS)]) });
  return [answer, performance.now() - began];
}

/** Waits so long, or until the network or the page comes back, or the event `wake` is sent. */
export function pause(ms) {
  const over = new AbortController();
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, ms);
    over.signal.onabort = () => clearTimeout(timer);
    for (const name of ["online", "visibilitychange", "wake"]) addEventListener(name, resolve, { signal: over.signal });
  }).finally(() => over.abort());
}

/** Makes `keepFresh` ask again at once. */
export function refreshNow() {
  dispatchEvent(new Event("wake"));
}

/** Hands `show` the answer to `path()` again and again, through lost connections, until the page is left. */
export async function keepFresh(path, show, everyMs, signal) {
  while (!signal.aborted) {
    const asked = path();
    try {
      const [answer, lagMs] = await timed(asked, signal);
      showConnection("live", lagMs);
      if (asked !== path()) continue;
      show(answer);
    } catch (error) {
      if (!isPassing(error)) throw error;
      showConnection("reconnecting");
    }
    await pause(everyMs);
  }
}

/** For pages that keep nothing fresh themselves. */
export async function watchConnection() {
  const never = new AbortController().signal;
  const isUnreported = () => performance.now() - reportedAt > 2 * BEAT_MS;
  for (;;) {
    if (isUnreported()) {
      const state = await timed("healthz", never).then(
        ([, lagMs]) => ["live", lagMs],
        () => ["reconnecting"],
      );
      if (isUnreported()) showConnection(...state);
    }
    await pause(BEAT_MS);
  }
}
