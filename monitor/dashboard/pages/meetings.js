import { api } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { count, label } from "../lib/format.js";
import { address } from "../lib/links.js";

const REFRESH_MS = 1000;

export async function show(root, { signal }) {
  const problems = h("div", { class: "stack" });
  const list = h("div", { class: "stack" });
  fill(root, h("h1", { class: "heading" }, "Meetings"), h("div", { class: "stack" }, problems, list));
  let shown;
  while (!signal.aborted) {
    try {
      const [meetings, plugins] = await Promise.all([api("api/meetings"), api("api/plugins")]);
      fill(problems, plugins.filter((plugin) => plugin.status === "failed").map(failure));
      meetings.sort((one, other) => one.ended - other.ended || other.created - one.created);
      if (shown !== JSON.stringify(meetings)) fill(list, meetings.length ? meetings.map(row) : nothingYet());
      shown = JSON.stringify(meetings);
    } catch (error) {
      if (error.status) throw error;
      fill(problems, h("p", { class: "card problem" }, "Connection lost. Reconnecting…"));
    }
    await new Promise((resolve) => setTimeout(resolve, REFRESH_MS));
  }
}

function row(meeting) {
  const facts = [label(meeting.kind), count(meeting.utterances, meeting.kind === "forum" ? "post" : "utterance"), count(meeting.alerts, "alert")];
  const open = meeting.open_alerts.filter((alert) => alert.severity !== "info");
  return h(
    "a",
    { class: "card row spread", href: address({ meeting: meeting.id }) },
    h("div", {}, h("strong", {}, meeting.title ?? meeting.id), h("p", { class: "muted" }, facts.join(" · "))),
    h(
      "div",
      { class: "row" },
      open.map((alert) => h("span", { class: "tag warning", title: alert.message }, `⚠ ${label(alert.kind)}`)),
      h("span", { class: `tag ${meeting.ended ? "" : "good"}` }, meeting.ended ? "Ended" : "● Live"),
    ),
  );
}

function failure(plugin) {
  return h("p", { class: "card problem" }, `The plugin ${plugin.name} has failed: ${plugin.reason}`);
}

function nothingYet() {
  return h(
    "div",
    { class: "card stack" },
    h("p", {}, "No meetings yet. One appears here with its first event."),
    h("code", {}, `meeting-monitor replay FILE --url ${location.origin}`),
    h("p", {}, h("a", { href: "docs" }, "Or send events through the API.")),
  );
}
