import { fill, h } from "../lib/dom.js";
import { clock, count, percent } from "../lib/format.js";
import { shareBar } from "../views/bars.js";

const NOTABLE_SECONDS = 60;

export default {
  title: "Talk share",
  analyzer: "participation",
  order: 40,
  everyMs: 500,
  mount(body, meeting) {
    const list = h("div", { class: "stack bounded", tabindex: 0, role: "group", "aria-label": "Speakers" });
    const note = h("p", { class: "muted small" });
    body.append(list, note);
    return ({ speakers, speaker_count: speakerCount, balance, measure }) => {
      const unlisted = speakerCount - speakers.length;
      const evenness = balance !== null && ` Balance ${balance.toFixed(2)}, where 1 is even.`;
      fill(
        list,
        speakers.map((speaker) => speakerRow(speaker, measure, meeting)),
      );
      fill(note, unlisted > 0 && `And ${count(unlisted, "other")}. `, `Share of ${measure}.`, evenness);
    };
  },
};

function speakerRow(speaker, measure, meeting) {
  const facts = [
    measure === "posts" && count(speaker.utterances, "post"),
    speaker.words_per_minute && `${speaker.words_per_minute} words/min`,
    speaker.longest_turn > 0 && `longest turn ${clock(speaker.longest_turn)}`,
    speaker.interruptions > 0 && `cut in ${speaker.interruptions}×`,
    speaker.interrupted > 0 && `cut off ${speaker.interrupted}×`,
    speaker.silent_for >= NOTABLE_SECONDS && `quiet for ${clock(speaker.silent_for)}`,
  ];
  return h(
    "div",
    {},
    shareBar(speaker.name, speaker.share, percent(speaker.share), meeting.colorOf(speaker.name)),
    h("p", { class: "muted small" }, facts.filter(Boolean).join(" · ")),
  );
}
