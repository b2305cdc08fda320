// Who moves whom: from a meeting's polls or, with no meeting, from a file of answers.
import { api, download, meetingPath } from "../lib/api.js";
import { button, emptyState, fileButton, select } from "../lib/controls.js";
import { fill, fillWhenReady, h } from "../lib/dom.js";
import { label } from "../lib/format.js";
import { address } from "../lib/links.js";
import { dataTable } from "../views/data-table.js";
import { influenceGraph, membersOf, ternaryPlot, withInterval } from "../views/influence-drawings.js";

const HOW_TO_BEGIN =
  "Ask questions under Decisions in a meeting, or open a CSV or Excel table with the columns member, question, " +
  "prior and posterior: each person's answer before and after the discussion.";
const STATISTICS = {
  overall_change: "Overall change",
  self_weighting: "Distance from following only oneself",
  equality: "Distance from weighing all equally",
  similarity: "Distance from the others' weights",
};

export async function show(root, { meetingId, access, signal }) {
  const body = h("div", { class: "stack" });
  const load = (path, file) => fillWhenReady(body, api(path, { body: file, signal }), reportView, "Working…");
  const save = () => download(meetingPath(meetingId, "/answers.csv"), "answers.csv");
  const actions = meetingId
    ? [
        access.role === "admin" && button("Download the answers", save),
        h("a", { href: address({ meeting: meetingId }) }, "Back to the meeting"),
      ]
    : fileButton("Open a table of answers", (file) => load("api/influence", file));
  fill(
    root,
    h("div", { class: "row spread heading" }, h("h1", {}, "Who moves whom"), h("div", { class: "row" }, actions)),
    body,
  );
  if (meetingId) await load(meetingPath(meetingId, "/influence"));
  else fill(body, emptyState("See whose view moves whose", h("p", { class: "muted" }, HOW_TO_BEGIN)));
}

function reportView(report) {
  const groups = [...new Set(report.weights.map((row) => row.group))];
  if (!groups.length) return h("p", { class: "card muted" }, "No poll has closed yet.");
  const chosen = h("div", { class: "stack" }, groupView(report, groups[0]));
  if (groups.length === 1) return chosen;
  const onchange = (event) => fill(chosen, groupView(report, groups[event.target.selectedIndex]));
  const pooled = report.pooled.map((row) => [
    row.condition ?? "All",
    row.toward === "self" ? "Their own view" : "Each other member",
    withInterval(row.value, row),
  ]);
  return [
    card(
      "All groups",
      dataTable(["Condition", "Weight on", "Weight (95% interval)"], pooled),
      testsView(report.tests.filter((test) => test.level.startsWith("population"))),
    ),
    h(
      "label",
      { class: "row" },
      "Group",
      select(
        { onchange },
        groups.map((group) => [group, group]),
      ),
    ),
    chosen,
  ];
}

function groupView(report, group) {
  const ofGroup = (rows) => rows.filter((row) => row.group === group);
  const conditions = [...new Set(ofGroup(report.weights).map((row) => row.condition))];
  const within = (rows, condition) => ofGroup(rows).filter((row) => row.condition === condition);
  const untested = ofGroup(report.untested).map((row) =>
    h("p", { class: "muted small" }, `${row.member} is not compared from ${contrast(row)}: ${row.reason}.`),
  );
  return [
    conditions.map((condition) =>
      conditionView(
        condition ?? (conditions.length > 1 ? "No condition" : "Influence"),
        within(report.weights, condition),
        within(report.statistics, condition),
      ),
    ),
    conditions.filter(Boolean).length > 1 && card("Between conditions", testsView(ofGroup(report.tests)), untested),
  ];
}

function conditionView(title, weights, statistics) {
  const members = membersOf(weights);
  const reasons = [...new Set(weights.map((row) => row.reason).filter(Boolean))].map((reason) =>
    h("p", { class: "muted" }, `Not known: ${reason}.`),
  );
  if (weights.every((row) => row.weight === null)) return card(title, reasons);
  const byPair = new Map(weights.map((row) => [JSON.stringify([row.member, row.toward]), row]));
  const weight = (row) =>
    row.weight === null ? "not known" : h(row.clear ? "strong" : "span", {}, withInterval(row.weight, row));
  const weightRow = (member) => [
    member,
    ...members.map((toward) => weight(byPair.get(JSON.stringify([member, toward])))),
  ];
  const distances = statistics
    .filter((row) => row.value !== null)
    .map((row) => [row.member, statisticName(row), withInterval(row.value, row)]);
  return card(
    title,
    h("div", { class: "drawings" }, influenceGraph(weights), ternaryPlot(weights)),
    dataTable(["Weight (95% interval)", ...members.map((name) => `on ${name}`)], members.map(weightRow)),
    reasons,
    distances.length > 0 &&
      h(
        "details",
        {},
        h("summary", {}, "Self-weighting, equality and similarity"),
        dataTable(["Member", "Statistic", "Radians (95% interval)"], distances),
      ),
  );
}

function testsView(tests) {
  const row = (test) => [
    contrast(test),
    test.member ?? label(test.level),
    statisticName(test),
    withInterval(test.value, test),
    test.p.toFixed(4),
  ];
  const table = (rows) =>
    dataTable(["Conditions", "Of", "Statistic", "Change in radians (95% interval)", "p"], rows.map(row));
  const isFine = (test) => test.level === "member" || test.level === "population_by_group";
  const finer = h(
    "details",
    {},
    h("summary", {}, tests[0]?.level === "member" ? "Each member" : "With each group counted once"),
    table(tests.filter(isFine)),
  );
  return tests.length > 0 && [table(tests.filter((test) => !isFine(test))), finer];
}

const contrast = ({ first, second }) => `${first} to ${second}`;
const statisticName = ({ statistic }) => h("span", { title: label(statistic) }, STATISTICS[statistic]);
const card = (title, ...children) =>
  h("section", { class: "card stack", "aria-label": title }, h("h2", {}, title), children);
