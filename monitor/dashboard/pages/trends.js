// How a recurring meeting develops, and how often each kind of alert has been wrong.
import { alertName } from "../lib/alerts.js";
import { api, download, query } from "../lib/api.js";
import { escapeLabel, plot } from "../lib/charts.js";
import { button, emptyState, select } from "../lib/controls.js";
import { fill, fillWhenReady, h } from "../lib/dom.js";
import { count, dayAndTime, meetingName, percent } from "../lib/format.js";
import { address } from "../lib/links.js";
import { color } from "../lib/theme.js";
import { dataTable } from "../views/data-table.js";

export async function show(root, { params, signal }) {
  const [all, kinds] = await Promise.all(["api/series", "api/alert-kinds"].map((path) => api(path, { signal })));
  let series = params.get("series") ?? all[0]?.name;
  const names = all.map(({ name }) => [name, name]);
  const choice = series && select({ "aria-label": "Series or team", onchange: choose }, names, series);
  const course = h("div", { class: "stack roomy" });

  // The page stays, because an arrow key chooses the next series at once, and must keep the focus to go further.
  function choose() {
    series = choice.value;
    history.replaceState(null, "", address({ page: "trends", series }));
    return draw();
  }

  function draw() {
    if (!series) return fill(course, nothingYet());
    const view = (trend) => (trend.meetings.length ? trendView(trend, series) : nothingYet(series));
    return fillWhenReady(course, api(`api/trend${query({ series })}`, { signal }), view);
  }

  fill(
    root,
    h("div", { class: "row spread heading" }, h("h1", {}, "Trends"), choice),
    h("div", { class: "stack roomy" }, course, wrongness(kinds)),
  );
  addEventListener("theme", draw, { signal });
  await draw();
}

function trendView({ figures, meetings }, series) {
  const known = figures.filter(({ name }) => meetings.some((meeting) => meeting[name] !== null));
  const row = (meeting) => [
    h("a", { href: address({ meeting: meeting.id }) }, meetingName(meeting, meeting.id)),
    dayAndTime(meeting.date),
    ...known.map(({ name }) => (meeting[name] === null ? "–" : percent(meeting[name]))),
    `${meeting.alerts}`,
  ];
  const save = button("Download CSV", () => download(`api/trend${query({ series, form: "csv" })}`, "trend.csv"), {
    class: "small",
  });
  return [
    h(
      "div",
      { class: "charts" },
      known.map((figure) => chart(figure, meetings)),
    ),
    h(
      "section",
      { class: "card stack", "aria-label": "Meetings of the series" },
      h("div", { class: "row spread" }, h("h2", {}, count(meetings.length, "meeting")), save),
      dataTable(["Meeting", "Date", ...known.map(({ label }) => label), "Alerts"], meetings.toReversed().map(row)),
    ),
  ];
}

function chart({ name, label, meaning }, meetings) {
  const measured = meetings.filter((meeting) => meeting[name] !== null);
  const [latest, before] = [measured.at(-1)[name], measured.at(-2)?.[name]];
  const element = h("div", { role: "img", "aria-label": `${label}, meeting by meeting` });
  const trace = {
    x: meetings.map((_, at) => at + 1),
    y: meetings.map((meeting) => meeting[name]),
    text: meetings.map((one) => escapeLabel(`${meetingName(one, one.id)}, ${dayAndTime(one.date)}`)),
    mode: "lines+markers",
    line: { color: color("accent") },
    hovertemplate: "%{text}: %{y:.0%}<extra></extra>",
  };
  plot(element, [trace], {
    height: 150,
    xaxis: { visible: false },
    yaxis: { range: [-0.05, 1.05], tickformat: ".0%", tickvals: [0, 0.5, 1] },
  });
  const figure = h(
    "p",
    {},
    h("span", { class: "big" }, percent(latest)),
    h(
      "span",
      { class: "muted small" },
      before === undefined ? " last time" : ` last time, and ${percent(before)} before`,
    ),
  );
  return h(
    "section",
    { class: "card stack", "aria-label": label },
    h("h2", { title: meaning }, label),
    figure,
    element,
  );
}

function wrongness(kinds) {
  const row = ({ kind, raised, seen, wrong, share_wrong: share }) => [
    alertName(kind),
    `${raised}`,
    `${seen}`,
    `${wrong}`,
    h("strong", {}, percent(share)),
  ];
  return h(
    "section",
    { class: "card stack", "aria-label": "Alerts marked wrong" },
    h("h2", {}, "Alerts marked wrong, in all meetings"),
    kinds.length > 0 && dataTable(["Kind", "Raised", "Answered", "Wrong", "Share wrong"], kinds.map(row)),
    h(
      "p",
      { class: "muted small" },
      kinds.length ? "An alert that no one answered may have been wrong too." : "No alert has been raised yet.",
    ),
  );
}

function nothingYet(series) {
  return emptyState(
    series ? "No meeting of this series has ended yet" : "Nothing recurs yet",
    h("p", { class: "muted" }, "Give meetings the same series or the same title. Each is added here when it ends."),
    h("p", { class: "row" }, h("a", { class: "button", href: address({ page: "start" }) }, "New meeting")),
  );
}
