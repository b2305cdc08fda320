// A participant's two anonymous answers, once the meeting has ended.
import { randomId } from "../lib/api.js";
import { form } from "../lib/controls.js";
import { fill, h, setText } from "../lib/dom.js";
import { LiveMeeting } from "../lib/live.js";
import { QUESTIONS } from "../views/rating-questions.js";

const SCALE = [1, 2, 3, 4, 5, 6, 7];

export function show(root, { meetingId, access, signal }) {
  const meeting = new LiveMeeting(meetingId, access, signal);
  const answeredKey = `rated:${meetingId}`;
  // Random, so that it names no one, and the same on a retry, so that an answer counts once.
  const id = randomId(4);
  const [title, status] = [h("h1"), h("p", { role: "status" }, "Connecting…")];

  async function send(answers) {
    const ratings = Object.keys(QUESTIONS).map((name) => [name, Number(answers[name])]);
    await meeting.send({ type: "rating", id, ...Object.fromEntries(ratings) });
    localStorage.setItem(answeredKey, "yes");
    update();
  }

  const questions = form(send, Object.entries(QUESTIONS).map(question), h("button", { class: "primary" }, "Send"));

  function update() {
    const { ended, title: name } = meeting.info;
    const answered = localStorage.getItem(answeredKey) !== null;
    setText(title, name ?? "How was the meeting?");
    questions.hidden = answered || !ended;
    if (answered) setText(status, "Thank you. Your answers are in.");
    else if (ended) setText(status, "How far do you agree? Your name and link are not kept with your answers.");
    else setText(status, "Two questions will appear here when the meeting has ended.");
  }

  questions.hidden = true;
  meeting.subscribe(update);
  fill(root, h("div", { class: "card narrow stack" }, title, status, questions));
}

function question([name, statement]) {
  const choice = (value) => h("label", {}, h("input", { type: "radio", name, value, required: true }), value);
  return h(
    "fieldset",
    { class: "scale" },
    h("legend", {}, h("strong", {}, statement)),
    h("div", { class: "steps" }, SCALE.map(choice)),
    h("div", { class: "row spread muted small" }, h("span", {}, "Strongly disagree"), h("span", {}, "Strongly agree")),
  );
}
