// A meeting's state in the browser, kept current over a websocket that resumes where it stopped.
import { api, meetingPath, openSocket } from "./api.js";

const CLOSED_FOR_GOOD = 4410;
export const SPEAKER_COLORS = 10;
const inOrder = (one, other) => one.place[0] - other.place[0] || one.place[1] - other.place[1];

export class LiveMeeting {
  seq = 0;
  info = {};
  utterances = [];
  byId = new Map();
  alerts = new Map();
  readings = {};
  analyzers = {};
  provisional = [];
  /** What sources announce, by topic. */
  statuses = {};
  /** "connecting", "live", "reconnecting", or why it has closed for good. */
  connection = "connecting";
  #listeners = [];
  #changes = new Set();
  #speakers = new Map();
  #failures = 0;

  /** The connection closes when `signal` aborts, which the router does on leaving a page. */
  constructor(id, access, signal) {
    Object.assign(this, { id, access, signal });
    this.#connect();
  }

  get isAdmin() {
    return this.access.role === "admin";
  }

  /**
   * `listener` gets, at most once a frame, the set of what has changed: "info", "utterances", "alerts",
   * "provisional", "connection", "status", and the names of analyzers.
   */
  subscribe(listener) {
    this.#listeners.push(listener);
  }

  /** Sends one event or a list. Resolves once it is committed. */
  send(events) {
    return api(meetingPath(this.id, "/events"), { body: events });
  }

  /** The name of a speaker's colour, for `color()` of charts.js or `var(--name)`. */
  colorOf(speaker) {
    if (!this.#speakers.has(speaker)) this.#speakers.set(speaker, this.#speakers.size % SPEAKER_COLORS);
    return `speaker-${this.#speakers.get(speaker)}`;
  }

  /** Scrolls the transcript to an utterance. */
  jumpTo(id) {
    dispatchEvent(new CustomEvent("jump", { detail: id }));
  }

  #connect() {
    if (this.signal.aborted) return;
    const socket = openSocket(`ws/meetings/${encodeURIComponent(this.id)}?after=${this.seq}`);
    const close = () => socket.close();
    this.signal.addEventListener("abort", close);
    socket.onmessage = (event) => this.#receive(JSON.parse(event.data));
    socket.onclose = (event) => {
      this.signal.removeEventListener("abort", close);
      const isFinal = event.code === CLOSED_FOR_GOOD;
      this.#setConnection(isFinal ? event.reason : "reconnecting");
      if (!isFinal) setTimeout(() => this.#connect(), Math.min(5000, 250 * 2 ** this.#failures++));
    };
  }

  #receive(message) {
    this.#failures = 0;
    this.#setConnection("live");
    if (message.type === "update") this.#apply(message);
    if (message.type === "status") {
      this.statuses[message.topic] = message.status;
      this.#changed("status");
    }
  }

  #apply(update) {
    if (update.after === 0) {
      this.byId.clear();
      this.alerts.clear();
      this.utterances = [];
      this.#changed("utterances", "alerts");
    }
    this.seq = update.seq;
    this.#applyUtterances(update);
    for (const alert of [...update.alerts, ...update.changed_alerts]) {
      this.alerts.set(alert.id, alert);
      this.#changed("alerts");
    }
    for (const [field, name] of [["meeting", "info"], ["provisional", "provisional"]]) {
      if (!update[field]) continue;
      this[name] = update[field];
      this.#changed(name);
    }
    Object.assign(this.readings, update.readings);
    Object.assign(this.analyzers, update.analyzers);
    this.#changed(...Object.keys(update.readings), ...Object.keys(update.analyzers));
  }

  #applyUtterances({ utterances, deleted }) {
    let reorder = deleted.length > 0;
    for (const row of utterances) {
      const last = this.utterances.at(-1);
      reorder ||= this.byId.has(row.id) || (last !== undefined && inOrder(last, row) > 0);
      this.byId.set(row.id, row);
      this.utterances.push(row);
      if (row.speaker) this.colorOf(row.speaker);
    }
    for (const id of deleted) this.byId.delete(id);
    if (reorder) this.utterances = [...this.byId.values()].sort(inOrder);
    if (reorder || utterances.length) this.#changed("utterances");
  }

  #setConnection(state) {
    if (state === this.connection) return;
    this.connection = state;
    this.#changed("connection");
  }

  #changed(...names) {
    if (!names.length) return;
    if (!this.#changes.size) requestAnimationFrame(() => this.#notify());
    for (const name of names) this.#changes.add(name);
  }

  #notify() {
    const changes = this.#changes;
    this.#changes = new Set();
    if (!this.signal.aborted) for (const listener of this.#listeners) listener(changes);
  }
}
