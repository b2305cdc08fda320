// A meeting's state in the browser.
import { api, meetingPath } from "./api.js";
import { Feed } from "./feed.js";
import { speakerColor } from "./theme.js";

const inOrder = (one, other) => one.place[0] - other.place[0] || one.place[1] - other.place[1];

export class LiveMeeting {
  info = {};
  /** Every utterance, even while the meeting is rewound. */
  transcript = [];
  byId = new Map();
  alerts = new Map();
  provisional = [];
  /** What sources announce, by topic. */
  statuses = {};
  /** "connecting", "live" or "reconnecting". */
  connection = "connecting";
  /** Whether the server has sent the meeting with its analysis. */
  isLoaded = false;
  /** The earlier point that is shown, if any: {index, utterances, readings, analyzers, active}. */
  past = null;
  #present = { readings: {}, analyzers: {} };
  #feed;
  /** Unlike a loop over listeners, it lets the others run when one throws. */
  #news = new EventTarget();
  #changes = new Set();
  #speakers = new Map();

  /** The connection closes when `signal` aborts, which the router does on leaving a page. */
  constructor(id, access, signal) {
    Object.assign(this, { id, access, signal });
    const onState = (state) => {
      this.connection = state;
      if (state !== "live") this.statuses = {}; // they are not sent again, and may no longer hold
      this.#changed("connection", "status");
    };
    this.#feed = new Feed(id, signal, (message) => this.#receive(message), onState);
    addEventListener("theme", () => this.redraw(), { signal });
    // A frame that was asked for just before the tab was hidden never comes.
    addEventListener("visibilitychange", () => this.#changes.size && this.#notify(), { signal });
  }

  get seq() {
    return this.#feed.seq;
  }

  get utterances() {
    return this.past?.utterances ?? this.transcript;
  }

  /** Everyone who has spoken, in the order of their first words. */
  get speakers() {
    return [...new Set(this.transcript.map((row) => row.speaker))].filter(Boolean);
  }

  get readings() {
    return (this.past ?? this.#present).readings;
  }

  get analyzers() {
    return (this.past ?? this.#present).analyzers;
  }

  get isAdmin() {
    return this.access.role === "admin";
  }

  /** Whether times are worth showing: a thread's posts are better known by their number. */
  get isTimed() {
    return this.info.kind !== "forum" && this.transcript[0]?.start != null && this.transcript.at(-1).start != null;
  }

  /**
   * `listener` gets, at most once a frame, the set of what has changed: "info", "utterances", "alerts",
   * "provisional", "connection", "status", and the names of analyzers.
   */
  subscribe(listener) {
    this.#news.addEventListener("change", ({ detail }) => listener(detail), { signal: this.signal });
  }

  redraw() {
    this.#changed("info");
  }

  /** Sends one event or a list. Resolves once it is committed. */
  send(events) {
    return api(meetingPath(this.id, "/events"), { body: events });
  }

  /** Speakers get their colours in the order in which they appear. */
  colorOf(speaker) {
    if (!this.#speakers.has(speaker)) this.#speakers.set(speaker, speakerColor(this.#speakers.size));
    return this.#speakers.get(speaker);
  }

  /** An utterance's place in `transcript`, or -1. */
  indexOf(id) {
    return this.transcript.lastIndexOf(this.byId.get(id));
  }

  /** Scrolls the transcript to an utterance. */
  jumpTo(id, { takesFocus = true } = {}) {
    dispatchEvent(new CustomEvent("jump", { detail: { id, takesFocus } }));
  }

  /** Shows the meeting as it stood at a moment, or with null as it stands now. */
  rewind(moment) {
    this.past = moment && { ...moment, utterances: this.transcript.slice(0, moment.index + 1) };
    this.#changed("info", "alerts");
  }

  /** Shows the stored transcript and alerts, for as long as the server is still analysing the meeting anew. */
  async preview() {
    const update = await api(meetingPath(this.id, "/preview"), { signal: this.signal });
    if (!this.isLoaded) this.#apply(update);
  }

  #receive(message) {
    if (message.type === "update") {
      this.isLoaded = true;
      this.#apply(message);
    } else if (message.type === "status") {
      this.statuses[message.topic] = message.status;
      this.#changed("status");
    }
  }

  #apply(update) {
    if (update.after === 0) {
      this.byId.clear();
      this.alerts.clear();
      this.transcript = [];
      this.#changed("utterances", "alerts");
    }
    this.#applyUtterances(update);
    for (const alert of [...update.alerts, ...update.changed_alerts]) {
      this.alerts.set(alert.id, alert);
      this.#changed("alerts");
    }
    for (const [field, name] of Object.entries({ meeting: "info", provisional: "provisional" })) {
      if (!update[field]) continue;
      this[name] = update[field];
      this.#changed(name);
    }
    Object.assign(this.#present.readings, update.readings);
    Object.assign(this.#present.analyzers, update.analyzers);
    this.#changed(...Object.keys(update.readings), ...Object.keys(update.analyzers));
  }

  #applyUtterances({ utterances, deleted }) {
    let reorder = deleted.length > 0;
    for (const row of utterances) {
      const last = this.transcript.at(-1);
      reorder ||= this.byId.has(row.id) || (last !== undefined && inOrder(last, row) > 0);
      this.byId.set(row.id, row);
      this.transcript.push(row);
      if (row.speaker) this.colorOf(row.speaker);
    }
    for (const id of deleted) this.byId.delete(id);
    if (reorder) this.transcript = [...this.byId.values()].sort(inOrder);
    if (reorder || utterances.length) this.#changed("utterances");
  }

  #changed(...names) {
    if (!names.length) return;
    // A hidden tab gets no frames, and must still notify of alerts.
    const soon = document.hidden ? queueMicrotask : requestAnimationFrame;
    if (!this.#changes.size) soon(() => this.#notify());
    for (const name of names) this.#changes.add(name);
  }

  #notify() {
    const changes = this.#changes;
    this.#changes = new Set();
    this.#news.dispatchEvent(new CustomEvent("change", { detail: changes }));
  }
}
