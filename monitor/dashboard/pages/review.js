// The moderator's queue: each flagged post of every thread in turn, to confirm or dismiss.
import { alertKey, alertName, alertText, isPressing, SIGNS } from "../lib/alerts.js";
import { alertAnnouncer, say } from "../lib/announce.js";
import { api, meetingPath, query } from "../lib/api.js";
import { keepFresh, refreshNow } from "../lib/connection.js";
import { button, emptyState } from "../lib/controls.js";
import { fill, h, keyedList, setText } from "../lib/dom.js";
import { address } from "../lib/links.js";
import { filtersView } from "../views/filters.js";
import { flaggedPost } from "../views/flagged-post.js";

const REFRESH_MS = 2000;

export async function show(root, { params, signal }) {
  const [filters, filterValues] = await filtersView("review", { params, signal });
  const queue = new Queue();
  const heading = h(
    "div",
    { class: "row spread heading" },
    h("div", { class: "row" }, h("h1", {}, "Review"), queue.tally),
    filters,
  );
  fill(root, heading, queue.element);
  addEventListener("keydown", (event) => queue.press(event), { signal });
  let announce = alertAnnouncer();
  filters.addEventListener("input", () => (announce = alertAnnouncer())); // what a filter brings back is not new
  const draw = (entries) => {
    queue.take(entries);
    announce(entries.filter(({ alert }) => isPressing(alert)));
  };
  await keepFresh(() => `api/queue${query({ kind: "forum", ...filterValues() })}`, draw, REFRESH_MS, signal);
}

class Queue {
  tally = h("span", { class: "muted" });
  #entries = [];
  #chosen = null;
  /** Decided here, and perhaps still in an answer that was on its way. */
  #decided = new Set();
  #list = h("ol", { class: "queue card", "aria-label": "Flagged posts" });
  #detail = h("section", { class: "card stack roomy", "aria-label": "The flagged post" });
  #work = h("div", { class: "review", hidden: true }, this.#list, this.#detail);
  #verdict = h("p", { class: "row muted", role: "status" });
  #nothing = emptyState(
    "✓ Nothing to review",
    h(
      "p",
      { class: "muted" },
      "Posts that are flagged in any thread wait here until someone confirms or dismisses them.",
    ),
    h(
      "p",
      { class: "row" },
      h("a", { class: "button", href: address({ page: "start", kind: "forum" }) }, "Watch a forum"),
    ),
  );
  #showRows = keyedList(
    this.#list,
    alertKey,
    (entry) =>
      h(
        "li",
        {},
        button(null, () => this.#choose(entry)),
      ),
    fillRow,
  );
  element = h("div", { class: "stack" }, this.#verdict, this.#nothing, this.#work);

  constructor() {
    this.#nothing.hidden = true;
  }

  take(entries) {
    const place = this.#place;
    this.#entries = entries.filter((entry) => !this.#decided.has(alertKey(entry)));
    [this.#nothing.hidden, this.#work.hidden] = [this.#entries.length > 0, !this.#entries.length];
    setText(this.tally, this.#entries.length ? `${this.#entries.length} waiting` : "");
    if (this.#place < 0) this.#choose(this.#entries[Math.max(0, place)] ?? this.#entries.at(-1));
    else this.#drawRows();
  }

  press(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || event.target.closest("input, select, textarea, dialog"))
      return;
    const move = (by) =>
      this.#entries[this.#place + by] && this.#choose(this.#entries[this.#place + by], { aloud: true });
    const once = (work) => event.repeat || !this.#chosen || work(); // a key held down must not empty the queue
    const actions = {
      j: () => move(1),
      k: () => move(-1),
      c: () => once(() => this.#decide(this.#chosen, false)),
      d: () => once(() => this.#decide(this.#chosen, true)),
      o: () => once(() => this.#detail.querySelector("[data-open]")?.click()),
    };
    return actions[event.key.toLowerCase()]?.();
  }

  get #place() {
    return this.#chosen ? this.#entries.findIndex((entry) => alertKey(entry) === alertKey(this.#chosen)) : -1;
  }

  #drawRows() {
    const place = this.#place;
    this.#showRows(this.#entries.map((entry, at) => ({ ...entry, isChosen: at === place })));
  }

  #choose(entry, { aloud = false } = {}) {
    this.#chosen = entry;
    this.#drawRows();
    fill(this.#detail, entry && flaggedPost(entry, (wrong) => this.#decide(entry, wrong)));
    const row = this.#list.children[this.#place];
    if (row) this.#list.scrollTop = row.offsetTop - (this.#list.clientHeight - row.offsetHeight) / 2;
    if (aloud) say(`${entry.title ?? entry.meeting}. ${alertText(entry.alert)}`);
  }

  /** Moves on at once, and puts the post back should the server not take the verdict. */
  async #decide(entry, wrong) {
    this.#decided.add(alertKey(entry));
    this.take(this.#entries);
    try {
      await api(meetingPath(entry.meeting, "/events"), { body: { type: "acknowledge", alert: entry.alert.id, wrong } });
    } catch (error) {
      this.#decided.delete(alertKey(entry));
      refreshNow();
      throw error;
    }
    const reverse = button(wrong ? "Confirm it instead" : "Dismiss it instead", () => this.#decide(entry, !wrong), {
      class: "link",
    });
    fill(this.#verdict, `${wrong ? "Dismissed" : "Confirmed"} the flag in “${entry.title ?? entry.meeting}”.`, reverse);
  }
}

function fillRow(item, { meeting, title, alert, isChosen }) {
  item.firstChild.ariaCurrent = isChosen ? "true" : null;
  const why = h(
    "span",
    { class: "muted small" },
    `${SIGNS[alert.severity]} ${alertName(alert.kind)}: ${alert.message}`,
  );
  fill(item.firstChild, h("span", { class: "lines" }, h("strong", {}, title ?? meeting), why));
}
