// The answers alone, to stand beside a video call or on a phone.
import { fill, h } from "../lib/dom.js";
import { address } from "../lib/links.js";
import { LiveMeeting } from "../lib/live.js";
import { alertsView } from "../views/alerts.js";
import { glanceView } from "../views/glance.js";
import { meetingHeading } from "../views/meeting-heading.js";

export function show(root, { meetingId, access, signal }) {
  const meeting = new LiveMeeting(meetingId, access, signal);
  const whole = h("a", { class: "small", href: address({ meeting: meetingId }) }, "Full view");
  fill(
    root,
    h(
      "div",
      { class: "compact readings" },
      meetingHeading(meeting, whole),
      glanceView(meeting),
      alertsView(meeting, { brief: true }),
    ),
  );
}
