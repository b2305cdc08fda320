// One meeting's updates, over a websocket that resumes where it stopped.
import { isPassing, meetingPath, openSocket } from "./api.js";
import { keepFresh, pause, showConnection, timed } from "./connection.js";

const CLOSED_FOR_GOOD = 4410;
const DELETED = "The meeting was deleted.";
const REFUSED = "This link or token is not valid here.";
const BEAT_MS = 4000;
const LONGEST_RETRY_MS = 5000;

/** Makes the router take the page down, with all that it shows of the meeting. */
function shutOut(reason) {
  dispatchEvent(new CustomEvent("shut-out", { detail: reason }));
}

/** For a page that shows a meeting's words without following its updates. */
export function leaveWhenGone(id, signal) {
  const check = ({ seq }) => seq || shutOut(DELETED);
  keepFresh(() => meetingPath(id, "/pulse"), check, BEAT_MS, signal).catch(() => signal.aborted || shutOut(REFUSED));
}

export class Feed {
  /** The number of the last update received. */
  seq = 0;
  #state = "connecting";
  #socket;
  #failures = 0;
  #lagMs = 0;
  /** Since when the server is known to have an update that has not come. */
  #awaited = null;

  constructor(id, signal, onMessage, onState) {
    Object.assign(this, { id, signal, onMessage, onState });
    signal.addEventListener("abort", () => this.#drop());
    showConnection(this.#state);
    this.#connect();
    this.#keepChecking();
  }

  #connect() {
    this.#drop();
    if (this.signal.aborted) return;
    const socket = openSocket(this.id, `?after=${this.seq}`);
    this.#socket = socket;
    socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    socket.onclose = ({ code, reason }) => {
      if (code === CLOSED_FOR_GOOD) return shutOut(reason);
      this.#setState("reconnecting");
      const wait = Math.min(LONGEST_RETRY_MS, 250 * 2 ** this.#failures++);
      pause(wait).then(() => this.#socket === socket && this.#connect());
    };
  }

  #drop() {
    if (!this.#socket) return;
    this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
  }

  #receive(message) {
    this.#failures = 0;
    this.#awaited = null;
    // An empty meeting in place of one that had updates: it was deleted while this page was away.
    if (message.seq === 0 && this.seq > 0) return shutOut(DELETED);
    if (message.type === "update") this.seq = message.seq;
    if (this.#state !== "live") this.#setState("live");
    this.onMessage(message);
  }

  // After sleep a socket can look open and deliver nothing, so the server is asked how far the meeting is.
  async #keepChecking() {
    while (!this.signal.aborted) {
      await this.#check().catch((error) => this.#fail(error));
      if (!this.signal.aborted) showConnection(this.#state, this.#lagMs);
      await pause(BEAT_MS);
    }
  }

  async #check() {
    const [{ seq, waiting }, roundTripMs] = await timed(meetingPath(this.id, "/pulse"), this.signal);
    const isMissing = this.#state === "live" && (seq > this.seq || (seq === 0 && this.seq > 0));
    this.#awaited = isMissing ? (this.#awaited ?? performance.now()) : null;
    const silentMs = isMissing ? performance.now() - this.#awaited : 0;
    this.#lagMs = roundTripMs + 1000 * waiting + silentMs;
    if (silentMs > BEAT_MS / 2) this.#reconnect();
  }

  #fail(error) {
    if (this.signal.aborted) return;
    if (isPassing(error)) this.#reconnect();
    else shutOut(REFUSED);
  }

  #reconnect() {
    this.#setState("reconnecting");
    this.#connect();
  }

  #setState(state) {
    this.#state = state;
    showConnection(state, this.#lagMs);
    this.onState(state);
  }
}
