import { fill, h } from "../lib/dom.js";
import { clock, count, percent } from "../lib/format.js";

const NOTABLE_SECONDS = 60;

export default {
  title: "Talk share",
  analyzer: "participation",
  order: 40,
  everyMs: 500,
  mount: (body, meeting) => (reading) => {
    const unlisted = reading.speaker_count - reading.speakers.length;
    const balance = reading.balance === null ? "" : ` Balance ${reading.balance.toFixed(2)}, where 1 is even.`;
    fill(
      body,
      reading.speakers.map((speaker) => speakerRow(speaker, reading.measure, meeting)),
      h(
        "p",
        { class: "muted small" },
        unlisted > 0 && `And ${count(unlisted, "other")}. `,
        `Share of ${reading.measure}.${balance}`,
      ),
    );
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
  const bar = h("span", {
    style: `width: ${speaker.share * 100}%; background: var(--${meeting.colorOf(speaker.name)})`,
  });
  return h(
    "div",
    {},
    h("div", { class: "row spread" }, h("span", {}, speaker.name), h("strong", {}, percent(speaker.share))),
    h("div", { class: "bar" }, bar),
    h("p", { class: "muted small" }, facts.filter(Boolean).join(" · ")),
  );
}
