import { randomId } from "../lib/api.js";
import { button, field, form } from "../lib/controls.js";
import { fill, h, keyedList, setText } from "../lib/dom.js";
import { count, namesIn } from "../lib/format.js";
import { address, copyable, createLink } from "../lib/links.js";
import { influenceGraph } from "../views/influence-drawings.js";
import { pollResult, roundKey } from "../views/poll-result.js";

const STAGES = {
  before: { name: "First vote", next: "discussion", action: "Close the first vote" },
  discussion: { name: "Discussion", next: "after", action: "Open the second vote" },
  after: { name: "Second vote", next: "closed", action: "Close the poll" },
  closed: { name: "Closed" },
};

export default {
  title: "Decisions",
  analyzer: "decisions",
  order: 70,
  showsWithoutReading: true,
  applies: (meeting) => Boolean(meeting.readings.decisions) || (meeting.isAdmin && !meeting.info.ended),
  mount(body, meeting) {
    const [present, earlier, influence] = [0, 1, 2].map(() => h("div", { class: "stack" }));
    const past = h("details", {}, h("summary", {}, "Earlier questions"), earlier);
    const controls = h("div", { class: "stack" }, meeting.isAdmin && [questionForm(meeting), votersForm(meeting)]);
    fill(body, present, past, influence, controls);
    // A poll's button must outlive other people's votes, or a click on it could be lost.
    const [showPresent, showEarlier] = [present, earlier].map((list) =>
      keyedList(list, roundKey, (poll) => pollView(poll, meeting), showTurnout),
    );
    return (reading) => {
      const polls = (reading?.polls ?? []).toReversed();
      const isPast = (poll, at) => poll.round === "closed" && at > 0;
      showPresent(polls.filter((poll, at) => !isPast(poll, at)));
      showEarlier(polls.filter(isPast));
      past.hidden = !earlier.childElementCount;
      controls.hidden = meeting.info.ended;
      fill(influence, reading?.influence.questions > 0 && influenceView(reading.influence, meeting));
    };
  },
};

function pollView(poll, meeting) {
  const { name, next, action } = STAGES[poll.round];
  const isOpen = poll.round === "before" || poll.round === "after";
  const moveOn = () => meeting.send({ type: "round", poll: poll.poll, round: next });
  return h(
    "div",
    { class: "poll stack" },
    h(
      "div",
      { class: "row spread" },
      h("h3", {}, poll.question),
      h("span", { class: `tag ${isOpen ? "good" : ""}` }, name),
    ),
    isOpen
      ? [
          h("p", { class: "muted" }, `${poll.options.join(" or ")}? Votes stay hidden until the round closes.`),
          h("p", { role: "status" }),
        ]
      : pollResult(poll),
    meeting.isAdmin && next && button(action, moveOn, { class: "primary" }),
  );
}

function showTurnout(element, { voted }) {
  const turnout = element.querySelector("[role=status]");
  if (turnout) setText(turnout, voted.length ? `${count(voted.length, "vote")}: ${voted.join(", ")}` : "No votes yet.");
}

function influenceView({ questions, weights, reason }, meeting) {
  const link = h(
    "a",
    { href: address({ page: "influence", meeting: meeting.id }) },
    `Who moves whom, from ${count(questions, "question")}`,
  );
  if (reason) return h("p", { class: "muted small" }, `Who moves whom cannot be told yet: ${reason}.`);
  const { condition } = weights.at(-1);
  const graph = influenceGraph(weights.filter((row) => row.condition === condition));
  return [h("p", {}, link, condition && ` (shown: ${condition})`), h("div", { class: "drawings" }, graph)];
}

function textField(name, text, attributes = {}) {
  return field(text, h("input", { name, required: true, maxlength: 200, ...attributes }));
}

function questionForm(meeting) {
  const ask = async ({ question, first, second, condition }, element) => {
    const poll = randomId();
    await meeting.send({ type: "poll", poll, question, options: [first, second], condition: condition.trim() || null });
    element.reset();
    element.elements.condition.value = condition;
    details.open = false;
  };
  const fields = [
    textField("question", "Question", { maxlength: 1000 }),
    textField("first", "First option"),
    textField("second", "Second option"),
  ];
  const condition = textField("condition", "Condition to compare by (optional)", {
    required: false,
    placeholder: "remote",
  });
  const details = h(
    "details",
    {},
    h("summary", {}, "Ask a question"),
    form(ask, fields, condition, h("button", { class: "primary" }, "Open the first vote")),
  );
  return details;
}

function votersForm(meeting) {
  const links = h("div", { class: "stack" });
  const invite = async ({ names, group }) => {
    if (group.trim()) await meeting.send({ type: "meeting", group });
    for (const name of namesIn(names)) {
      links.append(copyable(`Link for ${name}`, await createLink(meeting.id, { role: "vote", name })));
    }
  };
  const names = textField("names", "Voters, separated by commas", { maxlength: null });
  const group = textField("group", "Team, to learn across its meetings (optional)", {
    required: false,
    value: meeting.info.group,
  });
  return h(
    "details",
    {},
    h("summary", {}, "Invite voters"),
    form(invite, names, group, h("button", {}, "Create links")),
    links,
  );
}
