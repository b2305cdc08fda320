import { button } from "../lib/controls.js";
import { fill, h } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { copyable, createLink } from "../lib/links.js";
import { QUESTIONS } from "../views/rating-questions.js";

export default {
  title: "Participants' ratings",
  analyzer: "ratings",
  order: 80,
  showsWithoutReading: true,
  applies: (meeting) => Boolean(meeting.info.ended && (meeting.isAdmin || meeting.readings.ratings)),
  mount(body, meeting) {
    const [answers, invitation] = [h("div", { class: "stack" }), h("div", { class: "stack" })];
    const invite = async () =>
      fill(invitation, copyable("Rating link", await createLink(meeting.id, { role: "vote", page: "rate" })));
    if (meeting.isAdmin) {
      const why = "Two anonymous questions. With ten rated meetings, “meeting-monitor train” can learn from them.";
      fill(invitation, h("p", { class: "muted small" }, why), button("Ask for ratings", invite));
    }
    body.append(answers, invitation);
    return (reading) => fill(answers, reading && describe(reading));
  },
};

function describe(reading) {
  const answers = count(reading.answers, "answer");
  if (reading.overload === null) return h("p", {}, `${answers}. Means are shown from three, to keep them anonymous.`);
  const row = ([name, statement]) =>
    h("div", { class: "row spread" }, h("span", {}, statement), h("strong", {}, `${reading[name].toFixed(1)} of 7`));
  return [
    Object.entries(QUESTIONS).map(row),
    h("p", { class: "muted small" }, `The mean of ${answers}. 7 is “strongly agree”.`),
  ];
}
