// A member's private ballots, on their phone.
import { form } from "../lib/controls.js";
import { fill, h, keyedList, setText } from "../lib/dom.js";
import { LiveMeeting } from "../lib/live.js";
import { pollResult, roundKey } from "../views/poll-result.js";

const ROUNDS = { before: "Before the discussion", after: "After the discussion" };

export function show(root, { meetingId, access, signal }) {
  const meeting = new LiveMeeting(meetingId, access, signal);
  const [title, status] = [h("h1"), h("p", { class: "muted", role: "status" }, "Connecting…")];
  const list = h("div", { class: "stack" });
  // A ballot stays as it is while others vote, so that no one loses a half-made choice.
  const showCards = keyedList(list, roundKey, (poll) =>
    h("section", { class: "card poll stack" }, ROUNDS[poll.round] ? ballot(poll, meeting) : outcome(poll)),
  );

  meeting.subscribe(() => {
    const polls = meeting.readings.decisions?.polls ?? [];
    showCards(polls.filter((poll) => poll.round !== "closed" || poll === polls.at(-1)));
    setText(title, meeting.info.title ?? "Vote");
    document.title = title.textContent;
    setText(status, statusOf(meeting, polls));
  });
  fill(root, h("div", { class: "narrow stack" }, title, status, list));
}

function statusOf({ connection, info, access, analyzers }, polls) {
  if (connection !== "live") return "Connecting…";
  if (info.ended) return "The meeting has ended.";
  if (analyzers.decisions?.status === "off") return "This conversation has no polls.";
  if (!access.name) return "This link has no name, so it cannot vote. Ask for a link of your own.";
  const isOpen = polls.some((poll) => ROUNDS[poll.round]);
  return `You are voting as ${access.name}. ${isOpen ? "No one sees your vote while the round is open." : "The next vote will appear here."}`;
}

function outcome(poll) {
  return [
    h("h2", {}, poll.question),
    poll.round === "discussion" && h("p", { class: "muted" }, "Discuss it now. A second vote follows."),
    pollResult(poll),
  ];
}

function ballot(poll, meeting) {
  const receipt = h(
    "p",
    { role: "status" },
    poll.voted.includes(meeting.access.name) && "You have voted in this round. Sending again replaces your vote.",
  );
  const sureness = h("strong", {}, "75%");
  const oninput = (event) => (sureness.textContent = `${event.target.value}%`);
  const choice = (option, value) =>
    h("label", { class: "row choice" }, h("input", { type: "radio", name: "choice", value, required: true }), option);

  async function send({ choice, confidence }) {
    receipt.textContent = "";
    await meeting.send({
      type: "vote",
      poll: poll.poll,
      round: poll.round,
      choice: Number(choice),
      confidence: Number(confidence),
    });
    receipt.textContent = `Your vote is in: ${poll.options[choice]}, ${confidence}% sure. You can change it until the round closes.`;
  }

  const element = form(
    send,
    h("fieldset", {}, h("legend", {}, h("h2", {}, poll.question)), poll.options.map(choice)),
    h(
      "label",
      {},
      h("span", {}, "How sure are you? ", sureness),
      h("input", { type: "range", name: "confidence", min: 50, max: 100, value: 75, oninput }),
    ),
    h("div", { class: "row spread muted small" }, h("span", {}, "A pure guess"), h("span", {}, "Certain")),
    h("button", { class: "primary" }, "Send my vote"),
    receipt,
  );
  element.classList.add("ballot");
  return [h("p", { class: "muted small" }, ROUNDS[poll.round]), element];
}
