import { api, meetingPath } from "../lib/api.js";
import { fill, h, useStylesheet } from "../lib/dom.js";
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
    useStylesheet("static/styles/adherence.css");
    let shown = [];
    const parts = [summary, checklist, setup].map((draw) => ({ draw, element: h("div", { class: "stack" }) }));
    fill(
      body,
      parts.map((part) => part.element),
    );
    return (reading) => {
      const speakers = [...new Set(meeting.utterances.map((utterance) => utterance.speaker).filter(Boolean))];
      const steps = reading?.steps.map((step) => ({ ...step, quote: quote(step, meeting) }));
      const inputs = [reading, steps, { speakers, speaker: reading?.speaker, hasScript: Boolean(meeting.info.script) }];
      // A part is rebuilt only when it changes, so that a control in use keeps the focus.
      const wanted = inputs.map((input) => JSON.stringify(input));
      parts.forEach(({ draw, element }, index) => {
        if (wanted[index] !== shown[index]) fill(element, inputs[index] && draw(inputs[index], meeting));
      });
      shown = wanted;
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

function checklist(steps, meeting) {
  return h(
    "ol",
    { class: "checklist" },
    steps.map((step) => item(step, meeting)),
  );
}

function item(step, meeting) {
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
  return h(
    "li",
    {},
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
        ? h(
            "button",
            {
              class: "link small evidence",
              type: "button",
              title: step.quote,
              onclick: () => meeting.jumpTo(step.evidence[0]),
            },
            `“${step.quote}”`,
          )
        : h("span", { class: "muted small evidence" }, "Ticked by the supervisor")),
  );
}

function setup({ speakers, speaker, hasScript }, meeting) {
  if (!meeting.isAdmin) return null;
  const upload = ({ target }) => api(meetingPath(meeting.id, "/script"), { method: "PUT", body: target.files[0] });
  const choose = (name) => meeting.send({ type: "settings", analyzers: { adherence: { speaker: name } } });
  const file = h(
    "label",
    {},
    "Script file (Markdown, Word, YAML or JSON)",
    h("input", { type: "file", onchange: upload }),
  );
  const offered = h(
    "div",
    { class: "row bounded", role: "group", "aria-label": "Who delivers the script" },
    "Delivered by:",
    [...speakers, "everyone"].map((name) =>
      h("button", { type: "button", disabled: name === speaker, onclick: () => choose(name) }, name),
    ),
  );
  if (!hasScript) return file;
  if (speaker === undefined) return offered;
  const whose = speaker ? `Following ${speaker}. Change` : "Change";
  return h("details", {}, h("summary", { class: "small" }, whose), h("div", { class: "stack" }, offered, file));
}
