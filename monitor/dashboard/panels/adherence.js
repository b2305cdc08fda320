import { api, meetingPath } from "../lib/api.js";
import { button, fileButton } from "../lib/controls.js";
import { fill, h, keyedList, setText } from "../lib/dom.js";
import { clock, count, percent } from "../lib/format.js";

const PROBLEMS = { skipped: "⚠ Skipped", overdue: "⚠ Overdue" };
const SCORE_MEANING =
  "The share of the deliverer's talk that was on script, lowered by required steps that are missing.";

export default {
  title: "Script",
  order: 9,
  analyzer: "adherence",
  watches: ["utterances"],
  showsWithoutReading: true,
  applies: (meeting) => Boolean(meeting.info.script || meeting.readings.adherence) || meeting.info.kind === "coaching",
  mount(body, meeting) {
    const list = h("ol", { class: "checklist" });
    const showSteps = keyedList(
      list,
      (step) => step.id,
      () => h("li"),
      (element, step) => fillStep(element, step, meeting),
    );
    const [figures, setup] = [h("div", { class: "stack" }), meeting.isAdmin ? setupView(meeting) : null];
    fill(body, figures, list, setup?.element);
    return (reading) => {
      fill(figures, reading && summary(reading));
      list.hidden = !reading;
      showSteps((reading?.steps ?? []).map((step) => ({ ...step, quote: quote(step, meeting) })));
      setup?.show(reading?.speaker);
    };
  },
};

function quote(step, meeting) {
  return step.evidence?.map((id) => meeting.byId.get(id)?.text).join(" ");
}

function summary({ score, covered, steps, standing, variant, next }) {
  return [
    h(
      "div",
      { class: "row spread" },
      h("span", { class: "big" }, `${covered.length} of ${count(steps.length, "step")}`),
      h("span", { title: SCORE_MEANING }, "Adherence ", h("strong", {}, percent(score))),
    ),
    standing &&
      h(
        "p",
        { class: "muted small" },
        `Above ${standing.percentile}% of ${standing.calls} earlier calls at this point. Their median: ${percent(standing.median)}.`,
      ),
    variant && h("p", { class: "muted small" }, `Closest variant: ${variant}`),
    next && h("p", { class: "next-step" }, h("strong", {}, "Next: "), next.text),
  ];
}

function fillStep(element, step, meeting) {
  const done = step.state === "done";
  const onclick = (event) => {
    event.preventDefault(); // the box follows the server
    return meeting.send({ type: "step", step: step.id, done: !done });
  };
  const box = meeting.isAdmin
    ? h("input", { type: "checkbox", checked: done, onclick })
    : h(
        "span",
        { class: done ? "ticked" : "muted", role: "img", "aria-label": done ? "Done" : "Not done" },
        done ? "✔" : "○",
      );
  const note = done ? step.time != null && clock(step.time) : step.due && `due ${clock(step.due)}`;
  fill(
    element,
    h(
      "div",
      { class: "row" },
      h("label", { class: "row" }, box, h("span", {}, step.title)),
      !step.required && h("span", { class: "tag" }, "Optional"),
      PROBLEMS[step.state] && h("span", { class: "tag warning" }, PROBLEMS[step.state]),
      note && h("span", { class: "muted small" }, note),
    ),
    done &&
      (step.quote
        ? button(`“${step.quote}”`, () => meeting.jumpTo(step.evidence[0]), {
            class: "link small evidence",
            title: step.quote,
          })
        : h("span", { class: "muted small evidence" }, "Ticked by the supervisor")),
  );
}

/** The script's file and who delivers it. They are folded away once there is a reading. */
function setupView(meeting) {
  const upload = (file) => api(meetingPath(meeting.id, "/script"), { method: "PUT", body: file });
  const choose = (speaker) => meeting.send({ type: "settings", analyzers: { adherence: { speaker } } });
  const names = h("div", { class: "row bounded", role: "group", "aria-label": "Who delivers the script" });
  const offered = h("div", { class: "row" }, "Delivered by:", names);
  const showNames = keyedList(
    names,
    ({ name }) => name,
    ({ name }) => button(name, () => choose(name)),
    (element, { isChosen }) => (element.ariaPressed = isChosen),
  );
  const heading = h("summary", { class: "small" });
  const file = fileButton("Script file (Markdown, Word, YAML or JSON)", upload);
  const element = h("details", {}, heading, h("div", { class: "stack" }, offered, file));

  function show(speaker) {
    const isNeeded = speaker === undefined;
    if (isNeeded !== heading.hidden) element.open = heading.hidden = isNeeded;
    setText(heading, speaker ? `Following ${speaker}. Change` : "Change");
    offered.hidden = !meeting.info.script;
    showNames([...meeting.speakers, "everyone"].map((name) => ({ name, isChosen: name === speaker })));
  }

  return { element, show };
}
