import { download, meetingPath } from "../lib/api.js";
import { color, plot } from "../lib/charts.js";
import { fill, form, h } from "../lib/dom.js";
import { count, percent } from "../lib/format.js";
import { address } from "../lib/links.js";
import { metricsTable } from "../views/recurrence-metrics.js";
import { shareBar } from "../views/share-bar.js";

const MOST_POINTS = 300;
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
      h("button", { type: "button", class: "link", onclick: save }, "Download CSV"),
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
        words("Recurring", reading.recurring),
        words("Dropped", reading.dropped),
      );
      fill(
        detail,
        reading.uptake?.map((couple) => uptakeBar(couple, meeting)),
        metricsTable(reading),
      );
      drawHistory(chart, meeting.utterances);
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

function words(title, concepts) {
  return (
    concepts.length > 0 &&
    h(
      "p",
      { class: "row" },
      `${title}:`,
      concepts.map((word) => h("span", { class: "tag" }, word)),
    )
  );
}

function drawHistory(chart, utterances) {
  const stride = Math.ceil(utterances.length / MOST_POINTS);
  const timed = utterances.every((row) => row.start !== null);
  const points = utterances
    .map((row, at) => ({ row, at, x: timed ? (row.start - utterances[0].start) / 60 : at + 1 }))
    .filter(({ row, at }) => (utterances.length - 1 - at) % stride === 0 && row.alignment_shared !== null);
  chart.hidden = points.length < 2;
  if (chart.hidden) return;
  const line = (field, name, style) => ({
    name,
    x: points.map(({ x }) => x),
    y: points.map(({ row }) => row[field]),
    mode: "lines",
    line: style,
  });
  const traces = [
    line("alignment_shared", "Echoing others", { color: color("accent") }),
    line("alignment_self", "Echoing themselves", { color: color("muted"), dash: "dot" }),
  ];
  const axes = { xaxis: { ticksuffix: timed ? " min" : "" }, yaxis: { rangemode: "tozero", hoverformat: ".2f" } };
  plot(chart, traces, { height: 160, showlegend: true, legend: { orientation: "h", y: 1.3 }, ...axes });
}

function rivalsForm(meeting) {
  const track = ({ names }) => {
    const rivals = names
      .split(",")
      .map((name) => name.trim())
      .filter(Boolean);
    return meeting.send({ type: "settings", analyzers: { alignment: { rivals } } });
  };
  const value = meeting.readings.alignment?.rivals.map(({ name }) => name).join(", ");
  const names = h("input", { name: "names", value, placeholder: "vendor A, vendor B" });
  return h(
    "details",
    {},
    h("summary", {}, "Compare the attention that options get"),
    form(track, h("label", {}, "Rival options, separated by commas", names), h("button", {}, "Compare")),
  );
}
