import { fill, h, toast } from "../lib/dom.js";
import { clock, label } from "../lib/format.js";

const SNOOZE_MINUTES = 5;
const isOpen = (alert) => alert.status === "active" && !alert.acknowledged && alert.severity !== "info";

export function alertsView(meeting) {
  const open = h("div", { class: "stack" });
  const summary = h("summary");
  const earlier = h("div", { class: "stack" });
  const history = h("details", {}, summary, earlier);
  const spoken = h("p", { class: "unseen", "aria-live": "polite" });
  meeting.subscribe((changes) => {
    if (!changes.has("alerts")) return;
    const all = [...meeting.alerts.values()].reverse();
    const [needing, others] = [all.filter(isOpen), all.filter((alert) => !isOpen(alert))];
    const cards = (alerts) => alerts.map((alert) => alertCard(alert, meeting));
    fill(open, needing.length ? cards(needing) : h("p", { class: "calm" }, "✓ Nothing needs attention"));
    fill(earlier, cards(others));
    summary.textContent = `Earlier and quiet alerts (${others.length})`;
    history.hidden = !others.length;
    if (needing.length && spoken.textContent !== needing[0].message) spoken.textContent = needing[0].message;
  });
  return h("section", { class: "card wide stack", "aria-label": "Alerts" }, open, history, spoken);
}

function alertCard(alert, meeting) {
  const state = alert.wrong ? "marked wrong" : alert.acknowledged && alert.status === "active" ? "seen" : alert.status;
  const began = [...alert.evidence, alert.utterance].find((id) => meeting.byId.has(id));
  const button = (text, onclick) => h("button", { type: "button", onclick }, text);
  const acknowledge = { type: "acknowledge", alert: alert.id };
  const snooze = async () => {
    await meeting.send([acknowledge, { type: "snooze", kind: alert.kind, seconds: SNOOZE_MINUTES * 60 }]);
    toast(`No new alerts of this kind for ${SNOOZE_MINUTES} minutes.`);
  };
  return h(
    "article",
    { class: `alert ${isOpen(alert) ? alert.severity : "past"}`, "data-kind": alert.kind },
    h(
      "p",
      { class: "row" },
      h("strong", {}, label(alert.kind)),
      alert.time !== null && meeting.info.kind !== "forum" && h("span", { class: "muted" }, clock(alert.time)),
      !isOpen(alert) && h("span", { class: "tag" }, state),
    ),
    h("p", {}, alert.message, alert.keywords.length > 0 && ` About: ${alert.keywords.join(", ")}.`),
    h("p", { class: "next-step" }, alert.next_step),
    h(
      "p",
      { class: "row" },
      began && button("Show in transcript", () => meeting.jumpTo(began)),
      alert.url && h("a", { href: alert.url, target: "_blank", rel: "noreferrer" }, "Open the post"),
      meeting.isAdmin && isOpen(alert) && [button("Got it", () => meeting.send(acknowledge)), button("Snooze", snooze)],
      meeting.isAdmin && !alert.wrong && button("Mark wrong", () => meeting.send({ ...acknowledge, wrong: true })),
    ),
  );
}
