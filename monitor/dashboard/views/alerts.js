// What needs attention now, and what to do about it. Every action is an event, so all viewers see the same.
import { alertName, alertText, isPressing, needsAttention, SIGNS, stands } from "../lib/alerts.js";
import { alertAnnouncer } from "../lib/announce.js";
import { button } from "../lib/controls.js";
import { fill, h, keyedList } from "../lib/dom.js";
import { clock, meetingName } from "../lib/format.js";
import { outsideLink } from "../lib/links.js";

const SNOOZE = { seconds: 300, text: "5 minutes" };
const FORUM_SNOOZE = { seconds: 86_400, text: "a day" };
const MOST_OPEN = 3;

/** `brief` leaves out the earlier alerts and the way to the transcript, for pages that have none. */
export function alertsView(meeting, { brief = false } = {}) {
  const calm = h("p", { class: "calm", hidden: true });
  const [open, earlier, snoozes] = [0, 1, 2].map(() => h("div", { class: "stack" }));
  const summary = h("summary", { class: "small" });
  const history = h("details", { hidden: true, ontoggle: draw }, summary, earlier);
  const element = h(
    "section",
    { class: "card stack alerts", "aria-label": "Alerts", tabindex: -1 },
    calm,
    open,
    snoozes,
    history,
  );
  const create = (alert) => h("article", { "data-kind": alert.kind });
  const update = (card, alert) => fillCard(card, alert, meeting, brief);
  const [showOpen, showEarlier] = [open, earlier].map((list) => keyedList(list, (alert) => alert.id, create, update));
  const showSnoozes = keyedList(
    snoozes,
    (kind) => kind,
    () => h("p", { class: "row muted small" }),
    (line, kind) => fillSnooze(line, kind, meeting),
  );
  const announce = alertAnnouncer();

  function draw() {
    const hadFocus = element.contains(document.activeElement);
    const all = alertsOf(meeting);
    const shown = all
      .filter((alert) => alert.isOpen)
      .sort(worstFirst)
      .slice(0, MOST_OPEN);
    const others = all.filter((alert) => !shown.includes(alert));
    const waiting = others.filter((alert) => alert.isOpen).length;
    showOpen(shown);
    showSnoozes(meeting.info.ended ? [] : Object.keys(meeting.info.snoozed ?? {}));
    showEarlier(history.open ? others : []);
    calm.hidden = shown.length > 0;
    calm.textContent = meeting.info.ended && !meeting.past ? afterwards(all) : "✓ Nothing needs attention";
    summary.textContent = waiting
      ? `${waiting} more open, and earlier alerts (${others.length})`
      : `Earlier and quiet alerts (${others.length})`;
    history.hidden = !others.length || (brief && !waiting);
    if (hadFocus && !element.contains(document.activeElement)) element.focus({ preventScroll: true });
  }

  meeting.subscribe((changes) => {
    if (!changes.has("alerts") && !changes.has("info")) return;
    draw();
    const entries = [...meeting.alerts.values()]
      .filter(needsAttention)
      .map((alert) => ({ meeting: meeting.id, title: meetingName(meeting.info), alert }));
    if (meeting.isLoaded) announce(entries);
  });
  return element;
}

function worstFirst(one, other) {
  return (other.severity === "critical") - (one.severity === "critical");
}

/** The newest first. While the meeting is rewound, those raised by then, and open if they were active then. */
function alertsOf({ alerts, past, byId }) {
  const all = [...alerts.values()].reverse();
  if (!past) return all.map((alert) => ({ ...alert, isOpen: needsAttention(alert) }));
  const heard = new Set(past.utterances);
  const wasActive = (alert) =>
    past.active.some(([kind, utterance]) => kind === alert.kind && utterance === alert.utterance);
  return all
    .filter((alert) => heard.has(byId.get(alert.utterance)))
    .map((alert) => ({ ...alert, isOpen: wasActive(alert) && isPressing(alert) && !alert.wrong }));
}

function afterwards(alerts) {
  const raised = alerts.filter(stands);
  const kinds = [...new Set(raised.map((alert) => alertName(alert.kind).toLowerCase()))];
  return kinds.length ? `Ended. It had alerts for: ${kinds.join(", ")}.` : "✓ Ended, and nothing needed attention";
}

function fillSnooze(line, kind, meeting) {
  const end = () => meeting.send({ type: "snooze", kind, seconds: 0 });
  fill(
    line,
    `“${alertName(kind)}” alerts are snoozed.`,
    meeting.isAdmin && button("End the snooze", end, { class: "link" }),
  );
}

function fillCard(card, alert, meeting, brief) {
  const state = alert.wrong ? "marked wrong" : alert.acknowledged && alert.status === "active" ? "seen" : alert.status;
  const jump = () => meeting.jumpTo([...alert.evidence, alert.utterance].find((id) => meeting.byId.has(id)));
  card.className = `alert ${alert.isOpen ? alert.severity : "past"}`;
  card.onclick = ({ target }) => brief || target.closest("a, button") || jump();
  fill(
    card,
    h(
      "p",
      { class: "row" },
      h("strong", {}, h("span", { "aria-hidden": "true" }, `${SIGNS[alert.severity]} `), alertName(alert.kind)),
      alert.time !== null && meeting.isTimed && h("span", { class: "muted small" }, clock(alert.time)),
      !alert.isOpen && h("span", { class: "tag" }, state),
    ),
    h("p", {}, alertText(alert)),
    h("p", { class: "advice" }, alert.next_step),
    h(
      "p",
      { class: "row" },
      meeting.isAdmin && actions(alert, meeting),
      !brief && button("Show in transcript", jump, { class: "link" }),
      alert.url && outsideLink(alert.url, "Open the post"),
    ),
  );
}

function actions(alert, meeting) {
  const acknowledge = { type: "acknowledge", alert: alert.id };
  const { seconds, text } = meeting.info.kind === "forum" ? FORUM_SNOOZE : SNOOZE;
  const snooze = () => meeting.send([acknowledge, { type: "snooze", kind: alert.kind, seconds }]);
  return [
    needsAttention(alert) && [
      button("Got it", () => meeting.send(acknowledge)),
      button("Snooze", snooze, { title: `No new alert of this kind for ${text}` }),
    ],
    button(alert.wrong ? "It was right" : "Mark wrong", () => meeting.send({ ...acknowledge, wrong: !alert.wrong })),
  ];
}
