// The course of the meeting. It is a slider: it leads to the transcript, and rewinds a meeting that has ended.
import { stands } from "../lib/alerts.js";
import { button } from "../lib/controls.js";
import { fill, h, setText } from "../lib/dom.js";
import { clock } from "../lib/format.js";
import { Moments } from "../lib/moments.js";
import { redrawOn } from "./panel.js";

const COLUMNS = 400;
const SNAP_COLUMNS = 2;

export function timelineView(meeting) {
  const lanes = h("div", { class: "lanes", "aria-hidden": "true" });
  const slider = h("input", {
    type: "range",
    min: 0,
    max: COLUMNS,
    value: COLUMNS,
    "aria-label": "Point in the meeting",
    oninput: () => go(),
    onclick: () => meeting.info.ended || go(true),
  });
  const [axis, note] = [h("div", { class: "row spread muted small axis" }), h("span", { class: "muted small" })];
  const back = button("Back to the end", toEnd, { class: "link small", hidden: true });
  const heading = h("div", { class: "row spread" }, h("h2", {}, "Timeline"), h("div", { class: "row" }, note, back));
  const element = h(
    "section",
    { class: "card stack timeline", "aria-label": "Timeline", hidden: true },
    heading,
    h("div", { class: "track" }, lanes, slider),
    axis,
  );
  const moments = new Moments(meeting, () => isAway && meeting.past?.index !== moments.at(chosen)?.index && go());
  let [scale, marks, chosen, isAway] = [null, [], 0, false];

  function draw() {
    element.hidden = meeting.transcript.length < 2;
    if (element.hidden) return;
    scale = scaleOf(meeting);
    marks = alertMarks(meeting, scale);
    fill(lanes, drawLanes(meeting, scale, marks));
    fill(
      axis,
      [0, COLUMNS / 2, COLUMNS].map((column) => h("span", {}, scale.nameAt(column))),
    );
    if (!isAway) setText(note, meeting.info.ended ? "Drag to see how things stood." : "Click to read what was said.");
  }

  function go(takesFocus = false) {
    const column = slider.valueAsNumber;
    chosen = marks.find((mark) => Math.abs(mark.column - column) <= SNAP_COLUMNS)?.index ?? scale.indexAt(column);
    slider.ariaValueText = scale.nameOf(chosen);
    if (!meeting.info.ended) return meeting.jumpTo(meeting.transcript[chosen]?.id, { takesFocus });
    if (column === COLUMNS) return toEnd();
    const moment = moments.at(chosen);
    [isAway, back.hidden] = [true, false];
    setText(note, moment ? `As it stood at ${scale.nameOf(moment.index)}.` : "Working out the readings at this point…");
    if (moment) meeting.rewind(moment);
    meeting.jumpTo(meeting.transcript[chosen]?.id, { takesFocus: false });
  }

  function toEnd() {
    if (document.activeElement === back) slider.focus();
    [isAway, back.hidden, slider.value] = [false, true, COLUMNS];
    meeting.rewind(null);
    draw();
  }

  meeting.subscribe((changes) => {
    if (!changes.has("utterances")) return;
    moments.forget();
    if (isAway) toEnd();
  });
  redrawOn(["utterances", "alerts", "info"], meeting, draw, 500);
  return element;
}

/** Columns stand for equal times or, without times, for equal numbers of utterances. */
function scaleOf({ transcript, isTimed }) {
  const rows = [...transcript];
  const markOf = (index) => (isTimed ? rows[index].place[0] : index);
  const first = markOf(0);
  const span = (isTimed ? Math.max(markOf(rows.length - 1), rows.at(-1).end ?? 0) : rows.length) - first || 1;
  const markAt = (column) => first + (span * column) / COLUMNS;
  const nameOf = (index) => (isTimed ? clock(markOf(index)) : `#${index + 1}`);

  function indexAt(column) {
    let [low, high] = [0, rows.length - 1];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if (markOf(middle) <= markAt(column)) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  return {
    indexAt,
    nameOf,
    nameAt: (column) => (isTimed ? clock(markAt(column)) : nameOf(indexAt(column))),
    columnOf: (index) => Math.round(((markOf(index) - first) / span) * COLUMNS),
  };
}

function alertMarks(meeting, scale) {
  const marks = new Map();
  const alerts = [...meeting.alerts.values()].filter(stands);
  const severities = new Map(alerts.map((alert) => [alert.utterance, alert.severity]));
  meeting.transcript.forEach(({ id }, index) => {
    if (severities.has(id)) marks.set(scale.columnOf(index), { index, severity: severities.get(id) });
  });
  return [...marks].map(([column, mark]) => ({ column, ...mark }));
}

function drawLanes({ transcript }, scale, marks) {
  const rows = Array.from({ length: COLUMNS }, (_, column) => transcript[scale.indexAt(column + 0.5)]);
  const place = (from, to) => `left: ${(100 * from) / COLUMNS}%; width: ${(100 * (to - from)) / COLUMNS}%`;
  const item = ({ value, from, to }) =>
    h("span", { class: "item", style: place(from, to) }, to - from > 12 && `${value + 1}`);
  const topic = ({ value, from, to }) =>
    h("span", { class: value ? "on" : "off", style: place(from, to) }, !value && to - from > 40 && "off topic");
  const mark = ({ column, severity }) => h("span", { class: `mark ${severity}`, style: place(column, column) });
  const lanes = {
    Agenda: runs(rows, "agenda_item").map(item),
    Topic: runs(rows, "on_topic").map(topic),
    Alerts: marks.map(mark),
  };
  return Object.entries(lanes)
    .filter(([name, shapes]) => shapes.length > 0 || name === "Alerts")
    .map(([name, shapes]) => [h("span", { class: "muted small" }, name), h("div", { class: "lane" }, shapes)]);
}

/** The stretches with one value. An utterance without a value breaks none. */
function runs(rows, field) {
  const found = [];
  rows.forEach((row, column) => {
    const value = row[field] ?? found.at(-1)?.value;
    if (value === undefined) return;
    if (found.at(-1)?.value !== value) found.push({ value, from: column });
    found.at(-1).to = column + 1;
  });
  return found;
}
