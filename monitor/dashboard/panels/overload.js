import { plot } from "../lib/charts.js";
import { fill, h } from "../lib/dom.js";
import { count } from "../lib/format.js";
import { color } from "../lib/theme.js";
import { historyOf } from "../views/history.js";
import { overloadLevel } from "../views/overload-level.js";

const DRIVERS = { new_terms: "New terms", one_voice: "One voice", few_strands: "Few strands of talk" };
const INDEX_BASIS =
  "An indicator, not a probability: 0.8 is higher than 80% of comparable talk. " +
  "It ranks the rate of new terms, one voice holding the floor and " +
  "few strands in the language graph against AMI and ICSI meetings of like size, at a like point. Use of " +
  "information ranks high when no one speaker is central. Neither has been checked against participants' ratings.";

export default {
  title: "Overload",
  analyzer: "overload",
  order: 30,
  everyMs: 500,
  mount(body, meeting) {
    const [figures, basis] = [h("div", { class: "stack" }), h("p", { class: "muted small" })];
    const chart = h("div", { role: "img", "aria-label": "Risk over time" });
    body.append(
      figures,
      chart,
      h("details", {}, h("summary", { class: "small" }, "What this indicator rests on"), basis),
    );
    return (reading) => {
      fill(figures, headline(reading), h("p", {}, reading.summary), !reading.trained_on.overload && drivers(reading));
      basis.textContent = describeBasis(reading.trained_on);
      drawHistory(chart, meeting, reading.alert_at);
    };
  },
};

function headline({ risk, information_use: use, alert_at: limit, trained_on: trained }) {
  const figure = (name, word, value) =>
    h(
      "div",
      {},
      h("p", { class: "muted small" }, name),
      word,
      h("p", { class: "muted small" }, `${value.toFixed(2)} on a scale of 0 to 1`),
    );
  const level = overloadLevel(risk, limit).word;
  const useLevel = use < 0.2 ? "Low" : use > 0.8 ? "High" : "Ordinary";
  return h(
    "div",
    { class: "row spread" },
    figure(
      trained.overload ? "Risk, from your ratings" : "Risk indicator",
      h("p", { class: `big ${risk >= limit ? "problem" : ""}` }, level),
      risk,
    ),
    use !== null && figure("Use of information", h("p", { class: "big" }, useLevel), use),
  );
}

function drivers(reading) {
  const tag = ([name, deviation]) => deviation >= 1 && h("span", { class: "tag warning" }, DRIVERS[name]);
  const tags = Object.entries(reading.drivers).map(tag).filter(Boolean);
  return h("div", { class: "row small muted" }, tags.length ? ["More than usual:", tags] : "Nothing stands out.");
}

function describeBasis(trained) {
  const names = { overload: "Risk", information_use: "Use of information" };
  const learned = Object.entries(trained).map(
    ([name, meetings]) => `${names[name]} is a predicted rating, from a model of ${count(meetings, "rated meeting")}.`,
  );
  if (!learned.length) return INDEX_BASIS;
  return [
    ...learned,
    learned.length < 2 ? "The other figure is an untrained rank among AMI and ICSI meetings." : "",
  ].join(" ");
}

function drawHistory(chart, meeting, limit) {
  const { trace, xaxis } = historyOf(meeting, "overload_risk");
  const looks = { line: { color: color("accent"), width: 2 }, hovertemplate: "%{y:.2f}<extra></extra>" };
  const line = { color: color("warning"), width: 1, dash: "dot" };
  return plot(chart, [{ ...trace, ...looks }], {
    height: 130,
    xaxis,
    yaxis: { range: [0, 1.05], tickvals: [0, 0.5, 1] },
    shapes: [{ type: "line", xref: "paper", x0: 0, x1: 1, y0: limit, y1: limit, line }],
  });
}
