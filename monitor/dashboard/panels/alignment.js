import { download, meetingPath } from "../lib/api.js";
import { plot } from "../lib/charts.js";
import { button, field, form } from "../lib/controls.js";
import { fill, h } from "../lib/dom.js";
import { count, namesIn, percent } from "../lib/format.js";
import { address } from "../lib/links.js";
import { color } from "../lib/theme.js";
import { shareBar } from "../views/bars.js";
import { historyOf } from "../views/history.js";
import { metricsTable } from "../views/recurrence-metrics.js";
import { tagsView } from "../views/tags.js";

const STANDING = {
  together: "Building on each other's ideas",
  loose: "Loosely connected",
  apart: "Mostly keeping to their own ideas",
};

export default {
  title: "On the same page",
  analyzer: "alignment",
  order: 60,
  everyMs: 1000,
  folded: true,
  showsWithoutReading: true,
  mount(body, meeting) {
    const [summary, detail] = [h("div", { class: "stack" }), h("div", { class: "stack" })];
    const chart = h("div", { role: "img", "aria-label": "Alignment over time" });
    const save = () => download(meetingPath(meeting.id, "/alignment.csv"), "alignment.csv");
    const links = h(
      "div",
      { class: "row" },
      h(
        "a",
        { href: address({ page: "recurrence", meeting: meeting.id }), title: "Recurrence plot" },
        "Map of shared ideas",
      ),
      button("Download CSV", save, { class: "link" }),
    );
    const shown = h(
      "div",
      { class: "stack" },
      summary,
      chart,
      h("details", {}, h("summary", {}, "Who takes up whose ideas"), detail),
      links,
    );
    fill(body, shown, meeting.isAdmin && rivalsForm(meeting));
    return (reading) => {
      shown.hidden = !reading;
      if (!reading) return;
      fill(
        summary,
        headline(reading),
        reading.rivals.map(rivalBar),
        tagsView("Recurring:", reading.recurring),
        tagsView("Dropped:", reading.dropped),
      );
      fill(
        detail,
        reading.uptake?.map((couple) => uptakeBar(couple, meeting)),
        metricsTable(reading),
      );
      drawHistory(chart, meeting);
    };
  },
};

function headline({ standing, scope, utterances, reason }) {
  return [
    h(
      "p",
      { class: standing ? "big" : "muted" },
      STANDING[standing] ?? reason ?? "Too little back and forth to judge.",
    ),
    h(
      "p",
      { class: "muted small" },
      scope === "window" ? `Over the last ${count(utterances, "utterance")}.` : "Over the whole meeting.",
    ),
  ];
}

function rivalBar({ name, attention, mentions }) {
  const figure = attention === null ? "no attention" : `${percent(attention)} of attention`;
  return shareBar(`${name} (${count(mentions, "mention")})`, attention ?? 0, figure);
}

function uptakeBar({ speaker, from, share }, meeting) {
  return shareBar(`${speaker} takes up ${from}`, share, percent(share), meeting.colorOf(speaker));
}

function drawHistory(chart, meeting) {
  const [shared, own] = ["alignment_shared", "alignment_self"].map((field) => historyOf(meeting, field));
  chart.hidden = shared.trace.x.length < 2;
  if (chart.hidden) return;
  const traces = [
    { ...shared.trace, name: "Echoing others", line: { color: color("accent") } },
    { ...own.trace, name: "Echoing themselves", line: { color: color("muted"), dash: "dot" } },
  ];
  const axes = { xaxis: shared.xaxis, yaxis: { rangemode: "tozero", hoverformat: ".2f" } };
  plot(chart, traces, { height: 160, showlegend: true, legend: { orientation: "h", y: 1.3 }, ...axes });
}

function rivalsForm(meeting) {
  const track = ({ names }) => meeting.send({ type: "settings", analyzers: { alignment: { rivals: namesIn(names) } } });
  const value = meeting.readings.alignment?.rivals.map(({ name }) => name).join(", ");
  const names = h("input", { name: "names", value, placeholder: "vendor A, vendor B" });
  return h(
    "details",
    {},
    h("summary", {}, "Compare the attention that options get"),
    form(track, field("Rival options, separated by commas", names), h("button", {}, "Compare")),
  );
}
