import { fill, h } from "../lib/dom.js";
import { address } from "../lib/links.js";
import { inputsOf, inputView } from "../views/audio-input.js";

export default {
  title: "Microphones",
  order: 5,
  wide: true,
  watches: ["status", "connection", "utterances"],
  applies: (meeting) => inputsOf(meeting).length > 0 || canSpeak(meeting),
  mount(body, meeting) {
    const list = h("div", { class: "stack" });
    const link = { href: address({ meeting: meeting.id, page: "speak" }), target: "_blank", class: "small" };
    const own = h("a", link, "Use this browser's microphone");
    fill(body, list, own);
    return () => {
      own.hidden = !canSpeak(meeting);
      list.hidden = !fill(list, inputsOf(meeting).map(inputView)).children.length;
    };
  },
};

// Once there is a transcript from elsewhere, the offer would only take up room.
function canSpeak(meeting) {
  const isSpoken = meeting.utterances.length === 0 || Object.keys(meeting.statuses).some((t) => t.startsWith("audio:"));
  return meeting.isAdmin && !meeting.info.ended && meeting.info.kind !== "forum" && isSpoken;
}
