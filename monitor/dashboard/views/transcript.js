// The transcript. Only a stretch of it is in the page at any time, so a long meeting costs no more than a short one.
import { button } from "../lib/controls.js";
import { fill, h, keyedList, setText, settled } from "../lib/dom.js";
import { clock, count } from "../lib/format.js";
import { outsideLink } from "../lib/links.js";
import { showCorrection, showRename } from "./corrections.js";

const STRETCH = 120;
const STEP = 40;
const EDGE_PIXELS = 300;
const FOLLOW_WITHIN_PIXELS = 40;

export function transcriptView(meeting) {
  return new Transcript(meeting).element;
}

class Transcript {
  /** The whole transcript, or what the search has found in it. */
  #rows = [];
  #first = 0;
  /** As of the last drawing. An utterance that has come since must not look as if the user had scrolled up. */
  #hasLater = false;
  #follows = true;
  #pattern = null;
  #markedId = null;
  #list = h("ol", { class: "turns" });
  #showRows = keyedList(
    this.#list,
    ({ row }) => row.id,
    ({ row }) => h("li", { "data-id": row.id, tabindex: -1 }),
    (element, { row }) => fillTurn(element, row, this.meeting, this.#pattern),
  );
  #drafts = h("ol", { class: "turns provisional" });
  #note = h("p", { class: "muted small", role: "status" });
  #search = h("input", {
    type: "search",
    placeholder: "Search",
    "aria-label": "Search the transcript",
    oninput: settled(() => this.#find(), 120),
  });
  #latest = button("↓ Latest", () => this.#showLatest(), { class: "latest primary small", hidden: true });
  #scroller = h(
    "div",
    { class: "scroller", tabindex: 0, role: "group", "aria-label": "Utterances", onscroll: () => this.#scrolled() },
    this.#list,
    this.#drafts,
  );

  constructor(meeting) {
    this.meeting = meeting;
    const heading = h("div", { class: "row spread" }, h("h2", {}, "Transcript"), this.#search);
    this.element = h(
      "section",
      { class: "card transcript", "aria-label": "Transcript" },
      heading,
      this.#note,
      this.#scroller,
      this.#latest,
    );
    meeting.subscribe((changes) => {
      if (changes.has("provisional")) fill(this.#drafts, meeting.provisional.map(draft));
      if (changes.has("utterances") || changes.has("provisional")) this.#refresh();
    });
    const jump = ({ detail: { id, takesFocus } }) => {
      const element = this.#mark(id);
      if (!takesFocus) return;
      element?.focus({ preventScroll: true });
      this.element.scrollIntoView({ block: "nearest" });
    };
    addEventListener("jump", jump, { signal: meeting.signal });
  }

  #refresh() {
    const [{ transcript, provisional, info }, pattern] = [this.meeting, this.#pattern];
    this.#rows = pattern
      ? transcript.filter((row) => pattern.test(row.text) || pattern.test(row.speaker ?? ""))
      : transcript;
    const silence = info.kind === "forum" ? "Nothing has been posted yet." : "Nothing has been said yet.";
    setText(
      this.#note,
      pattern ? `${count(this.#rows.length, "result")}.` : transcript.length + provisional.length ? "" : silence,
    );
    this.#drafts.hidden = Boolean(pattern);
    this.#draw(this.#follows ? Infinity : this.#first);
    if (this.#follows) this.#scroller.scrollTop = this.#scroller.scrollHeight;
  }

  #draw(first) {
    this.#first = Math.max(0, Math.min(first, this.#rows.length - STRETCH));
    this.#hasLater = this.#first + STRETCH < this.#rows.length;
    const rows = this.#rows.slice(this.#first, this.#first + STRETCH);
    this.#showRows(rows.map((row) => ({ row, search: this.#pattern?.source })));
    for (const element of this.#list.children) element.classList.toggle("shown", element.dataset.id === this.#markedId);
    this.#latest.hidden = this.#follows || Boolean(this.#pattern);
  }

  #scrolled() {
    const { scrollTop, scrollHeight, clientHeight } = this.#scroller;
    const below = scrollHeight - scrollTop - clientHeight;
    this.#follows = !this.#hasLater && !this.#pattern && below < FOLLOW_WITHIN_PIXELS;
    this.#latest.hidden = this.#follows || Boolean(this.#pattern);
    if (scrollTop < EDGE_PIXELS && this.#first > 0) this.#slide(-STEP, this.#list.firstChild);
    else if (below < EDGE_PIXELS && this.#hasLater) this.#slide(STEP, this.#list.lastChild);
  }

  /** Moves the stretch, and keeps `anchor` where it is on the screen. */
  #slide(rows, anchor) {
    const before = anchor.getBoundingClientRect().top;
    this.#draw(this.#first + rows);
    this.#scroller.scrollTop += anchor.getBoundingClientRect().top - before;
  }

  #find() {
    const words = this.#search.value.trim().replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
    this.#pattern = words ? new RegExp(`(${words.replace(/\s+/g, "\\s+")})`, "i") : null;
    [this.#follows, this.#first, this.#scroller.scrollTop] = [!words, 0, 0];
    this.#refresh();
  }

  #showLatest() {
    this.#follows = true;
    this.#refresh();
    this.#scroller.focus({ preventScroll: true });
  }

  /** Brings an utterance to the middle, among its neighbours, and returns its element. */
  #mark(id) {
    if (!this.meeting.byId.has(id)) return null;
    if (this.#pattern) {
      this.#search.value = "";
      this.#find();
    }
    [this.#markedId, this.#follows] = [id, false];
    const index = this.meeting.indexOf(id);
    this.#rows = this.meeting.transcript; // it may have changed since the last frame
    this.#draw(index - STRETCH / 2);
    const element = this.#list.children[index - this.#first];
    this.#scroller.scrollTop = element.offsetTop - Math.max(0, this.#scroller.clientHeight - element.offsetHeight) / 2;
    return element;
  }
}

function draft({ speaker, text }) {
  return h("li", {}, speaker && `${speaker}: `, text);
}

function fillTurn(element, row, meeting, pattern) {
  const style = row.speaker && `color: var(--${meeting.colorOf(row.speaker)})`;
  const speaker = meeting.isAdmin
    ? button(row.speaker, () => showRename(row.speaker, meeting), { class: "speaker", style, title: "Rename or merge" })
    : h("span", { class: "speaker", style }, row.speaker);
  const pieces = pattern ? row.text.split(pattern) : [row.text];
  element.classList.toggle("off-topic", row.on_topic === false);
  fill(
    element,
    h(
      "div",
      { class: "row" },
      row.speaker && speaker,
      row.start !== null && meeting.info.kind !== "forum" && h("span", { class: "muted small" }, clock(row.start)),
      row.on_topic === false && h("span", { class: "tag warning" }, "off topic"),
      row.url && h("span", { class: "small" }, outsideLink(row.url, "Open")),
      pattern && button("Show in context", () => meeting.jumpTo(row.id), { class: "link small" }),
      meeting.isAdmin && button("Edit", () => showCorrection(row, meeting), { class: "link small edit" }),
    ),
    h(
      "p",
      {},
      pieces.map((piece, at) => (at % 2 ? h("mark", {}, piece) : piece)),
    ),
  );
}
