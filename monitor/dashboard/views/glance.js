// The answers that someone who is talking can take in at one look. The panels hold the detail.
import { fill, h, keyedList } from "../lib/dom.js";
import { clock, count, percent } from "../lib/format.js";
import { bar } from "./bars.js";
import { overloadLevel } from "./overload-level.js";

const SIGNS = { good: "✓", warning: "⚠\uFE0E" };

// Each takes a reading, and gives a `word`, a `tone`, a line of `detail`, and the `parts` of a bar.
const TILES = {
  drift: { name: "Topic", read: topic },
  agenda: { name: "Agenda", read: agenda, applies: ({ info }) => info.agenda?.length > 0 || !info.script },
  adherence: { name: "Script", read: script, applies: ({ info }) => Boolean(info.script) },
  overload: { name: "Overload", read: overload },
  participation: { name: "Who has spoken", read: voices },
};

export function glanceView(meeting) {
  const element = h("div", { class: "glance", role: "group", "aria-label": "At a glance" });
  const show = keyedList(
    element,
    (tile) => tile.analyzer,
    (tile) => h("div", { "data-tile": tile.analyzer }),
    fillTile,
  );
  meeting.subscribe(() => show(Object.keys(TILES).flatMap((analyzer) => tileOf(analyzer, meeting) ?? [])));
  return element;
}

function tileOf(analyzer, meeting) {
  const [{ name, read, applies }, state] = [TILES[analyzer], meeting.analyzers[analyzer]];
  if (!state || state.status === "off" || applies?.(meeting) === false) return null;
  if (state.status === "failed") return { analyzer, name, word: "Failed", tone: "warning", detail: state.reason };
  if (state.status === "abstains") return { analyzer, name, detail: state.reason };
  return { analyzer, name, ...read(meeting.readings[analyzer], meeting, meeting.info.ended && !meeting.past) };
}

function fillTile(element, { name, word, tone = "", detail, parts }) {
  element.className = `card tile ${tone}`;
  fill(
    element,
    h("p", { class: "muted small" }, name),
    word &&
      h(
        "p",
        { class: `word ${word.length > 18 ? "long" : ""}`, title: word },
        tone && h("span", { "aria-hidden": "true" }, `${SIGNS[tone]} `),
        word,
      ),
    parts && bar(...parts),
    h("p", { class: "muted small detail" }, detail),
  );
}

function topic({ on_topic: onTopic, on_topic_share: share, drifting }, { info }, isOver) {
  const talk = info.kind === "forum" ? "posts" : "talk";
  if (isOver) return { word: `${percent(share)} on topic`, detail: `Of all the ${talk}.` };
  const detail = `${percent(share)} of the ${talk} so far was on topic.`;
  if (drifting) return { word: "Off topic", tone: "warning", detail };
  return onTopic ? { word: "On topic", tone: "good", detail } : { word: "Straying", detail };
}

function agenda({ current, items }, _, isOver) {
  const reached = items.filter((item) => item.reached).length;
  if (isOver)
    return {
      word: `${reached} of ${items.length} reached`,
      detail: `${count(items.filter((item) => item.overrun).length, "item")} ran over time.`,
    };
  if (!items[current]) return { detail: "No item has begun." };
  const { title, minutes, seconds, overrun } = items[current];
  const place = `Item\u00a0${current + 1}\u00a0of\u00a0${items.length}`;
  if (!minutes || seconds === null)
    return { word: title, detail: seconds === null ? place : `${clock(seconds)} · ${place}` };
  return {
    word: title,
    tone: overrun ? "warning" : undefined,
    parts: [[seconds / 60 / minutes, overrun ? "warning" : "accent"]],
    detail: `${overrun ? "Over time: " : ""}${clock(seconds)} of ${clock(60 * minutes)} · ${place}`,
  };
}

function script({ covered, steps, next }) {
  const missed = steps.filter((step) => step.state === "skipped" || step.state === "overdue");
  const coming = next && `Next: ${steps.find((step) => step.id === next.id).title}`;
  return {
    word: `${covered.length} of ${count(steps.length, "step")}`,
    tone: missed.length ? "warning" : undefined,
    parts: [[covered.length / steps.length]],
    detail: missed.length ? `Missed: ${missed.map((step) => step.title).join(", ")}` : coming,
  };
}

function overload({ risk, mean_risk: mean, alert_at: limit, summary }, _, isOver) {
  return { ...overloadLevel(isOver ? mean : risk, limit), detail: isOver ? "On average." : summary };
}

function voices({ speakers, speaker_count: speakerCount }, meeting) {
  const named = ({ name, share }) => `${name}: ${percent(share)}`.replaceAll(" ", "\u00a0");
  return {
    word: speakerCount === 1 ? "1 person" : `${speakerCount} people`,
    parts: speakers.map(({ name, share }) => [share, meeting.colorOf(name)]),
    detail: speakers.slice(0, 4).map(named).join(" · "),
  };
}
