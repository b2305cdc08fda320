// The facilitator's page: the answers first, then the timeline and the detail, beside the transcript.
import { fill, h } from "../lib/dom.js";
import { LiveMeeting } from "../lib/live.js";
import { alertsView } from "../views/alerts.js";
import { glanceView } from "../views/glance.js";
import { meetingControls, meetingHeading } from "../views/meeting-heading.js";
import { loadPanels, otherFailuresView, panelView } from "../views/panel.js";
import { sourcesView } from "../views/sources.js";
import { timelineView } from "../views/timeline.js";
import { transcriptView } from "../views/transcript.js";

const PREVIEW_AFTER_MS = 700; // longer than a long meeting takes to come from memory, which a preview would slow

export async function show(root, { meetingId, access, signal }) {
  const meeting = new LiveMeeting(meetingId, access, signal);
  const readings = h(
    "div",
    { class: "readings" },
    meeting.isAdmin && sourcesView(meeting),
    glanceView(meeting),
    alertsView(meeting),
    timelineView(meeting),
  );
  const detail = h("div", { class: "panels" });
  fill(
    root,
    meetingHeading(meeting, meetingControls(meeting)),
    // The transcript comes last, or the Tab key would have to pass every utterance on its way to the panels.
    h("div", { class: "meeting" }, readings, detail, transcriptView(meeting)),
  );
  // Should the preview fail, the meeting itself is still on its way.
  setTimeout(() => meeting.isLoaded || meeting.preview().catch(() => null), PREVIEW_AFTER_MS);
  const panels = await loadPanels();
  fill(
    detail,
    otherFailuresView(panels, meeting),
    panels.map((panel) => panelView(panel, meeting)),
  );
  if (meeting.isLoaded) meeting.redraw();
}
