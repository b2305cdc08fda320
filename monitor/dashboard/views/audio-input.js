// One microphone's level, lag and troubles, as the speech plugin announces them.
import { h } from "../lib/dom.js";

const FLOOR_DB = -60;
const NOTICEABLE_LAG = 3;

/** The inputs that are on, and those that went off with something to say. */
export function inputsOf(meeting) {
  return Object.entries(meeting.statuses)
    .filter(
      ([topic, status]) => topic.startsWith("audio:") && (status.state !== "off" || status.problem || status.lost),
    )
    .map(([, status]) => status);
}

export function inputView(status) {
  const [kind, words] = stateOf(status);
  return h(
    "div",
    { class: "stack" },
    h(
      "div",
      { class: "row audio-input" },
      h("strong", {}, status.name),
      h("meter", { min: FLOOR_DB, max: 0, value: status.level, "aria-label": `Level of ${status.name}` }),
      h("span", { class: `tag ${kind}` }, words),
      status.kept && h("span", { class: "tag warning" }, "Audio is being saved"),
      status.lost > 0 && h("span", { class: "tag critical" }, `${Math.ceil(status.lost)} s of audio lost`),
      status.dropouts > 0 && h("span", { class: "tag warning" }, `Dropouts: ${status.dropouts}`),
    ),
    status.problem && h("p", { class: "problem" }, status.problem),
  );
}

function stateOf({ state, lag, problem }) {
  if (state === "off") return ["", "Off"];
  if (state === "loading") return ["", "Loading the speech model…"];
  if (lag >= NOTICEABLE_LAG) return ["warning", `${Math.round(lag)} s behind`];
  return problem ? ["critical", "No audio"] : ["good", "Listening"];
}
