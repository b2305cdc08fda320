// Shows how a script is read, and which of its steps some lines of talk would tick.
import { alertName, alertText } from "../lib/alerts.js";
import { api } from "../lib/api.js";
import { field } from "../lib/controls.js";
import { fillWhenReady, h, settled } from "../lib/dom.js";
import { clock, count } from "../lib/format.js";

const STATES = {
  done: ["good", "✓ Ticked"],
  skipped: ["warning", "Skipped"],
  overdue: ["warning", "Overdue"],
  open: ["", "Not yet"],
};

/** The element, and the function that tries the text that `script` gives. `onRead` gets the script as it was read. */
export function trialView(script, onRead, signal) {
  const said = h("textarea", {
    rows: 4,
    maxlength: 20_000,
    placeholder: "Thanks for joining. How has your week been?",
    oninput: settled(tryIt, 400),
  });
  const outcome = h("div", { class: "stack" });

  function tryIt() {
    const body = { text: script(), said: said.value };
    return fillWhenReady(outcome, api("api/scripts/try", { body, signal }), (result) => {
      onRead(result.meeting.script);
      return describe(result);
    });
  }

  const box = field("What the coach might say", said, "One remark a line, in your own words.");
  return [h("section", { class: "card stack", "aria-label": "Try it" }, h("h2", {}, "Try it"), box, outcome), tryIt];
}

function describe({ meeting: { script }, adherence, utterances, alerts }) {
  const steps =
    adherence?.steps ?? script.steps.map((step) => ({ ...step, title: step.title ?? step.text, state: "open" }));
  const quote = ({ evidence = [] }) =>
    utterances
      .filter(({ id }) => evidence.includes(id))
      .map(({ text }) => h("p", { class: "muted small" }, `“${text}”`));
  const row = (step) =>
    h(
      "li",
      {},
      h(
        "div",
        { class: "row spread" },
        h(
          "span",
          {},
          h("strong", {}, step.title),
          h("span", { class: "muted small" }, !step.required && " optional", step.due && ` due ${clock(step.due)}`),
        ),
        h("span", { class: `tag ${STATES[step.state][0]}` }, STATES[step.state][1]),
      ),
      quote(step),
    );
  return [
    h(
      "p",
      { class: "big", role: "status" },
      `${adherence?.covered.length ?? 0} of ${count(steps.length, "step")} ticked`,
    ),
    h("ol", { class: "stack plain" }, steps.map(row)),
    script.avoid.length > 0 &&
      h("p", { class: "muted small" }, `Not to be said: ${script.avoid.map(({ text }) => `“${text}”`).join(", ")}`),
    alerts.map((alert) =>
      h("p", { class: `alert ${alert.severity}` }, h("strong", {}, alertName(alert.kind)), alertText(alert)),
    ),
  ];
}
