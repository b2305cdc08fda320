import { fill, h } from "../lib/dom.js";
import { count, label } from "../lib/format.js";
import { LiveMeeting } from "../lib/live.js";
import { alertsView } from "../views/alerts.js";
import { loadPanels, otherFailuresView, panelView } from "../views/panel.js";
import { showShare } from "../views/share.js";
import { transcriptView } from "../views/transcript.js";

const CONNECTION = { connecting: "Connecting…", reconnecting: "Connection lost. Reconnecting…" };

export async function show(root, { meetingId, access, signal }) {
  const panels = await loadPanels();
  const meeting = new LiveMeeting(meetingId, access, signal);
  const views = panels.map((panel) => panelView(panel, meeting));
  fill(
    root,
    heading(meeting),
    h(
      "div",
      { class: "meeting" },
      h("div", { class: "panels" }, alertsView(meeting), otherFailuresView(panels, meeting), views),
      transcriptView(meeting),
    ),
  );
}

function heading(meeting) {
  const title = h("h1", {}, meeting.id);
  const facts = h("span", { class: "muted" });
  const state = h("span", { class: "tag", role: "status" }, CONNECTION.connecting);
  const endMeeting = () => confirm("End this meeting for everyone?") && meeting.send({ type: "end" });
  const end = h("button", { type: "button", onclick: endMeeting }, "End meeting");
  const share = h("button", { type: "button", onclick: () => showShare(meeting) }, "Share");
  meeting.subscribe(() => {
    const { info, connection } = meeting;
    document.title = title.textContent = info.title ?? meeting.id;
    facts.textContent = `${label(info.kind ?? "meeting")} · ${count(meeting.utterances.length, info.kind === "forum" ? "post" : "utterance")}`;
    const text = connection === "live" ? (info.ended ? "Ended" : "● Live") : (CONNECTION[connection] ?? connection);
    if (state.textContent !== text) state.textContent = text;
    state.className = `tag ${connection !== "live" ? "warning" : info.ended ? "" : "good"}`;
    end.hidden = info.ended;
  });
  return h(
    "div",
    { class: "row spread heading" },
    h("div", { class: "row" }, title, state, facts),
    meeting.isAdmin && h("div", { class: "row" }, share, end),
  );
}
