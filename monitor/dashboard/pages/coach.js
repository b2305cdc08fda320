// What the coach sees during the call: what to say next, and the supervisor's notes.
import { fill, h } from "../lib/dom.js";
import { LiveMeeting } from "../lib/live.js";
import adherence from "../panels/adherence.js";
import notes from "../panels/notes.js";
import { alertsView } from "../views/alerts.js";
import { meetingHeading } from "../views/meeting-heading.js";
import { panelView } from "../views/panel.js";

export function show(root, { meetingId, access, signal }) {
  const meeting = new LiveMeeting(meetingId, access, signal);
  const panels = [notes, adherence].map((panel) => panelView(panel, meeting));
  fill(
    root,
    h("div", { class: "compact readings" }, meetingHeading(meeting), alertsView(meeting, { brief: true }), panels),
  );
}
