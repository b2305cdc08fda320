import { plot } from "../lib/charts.js";
import { button, field, form, select, toast } from "../lib/controls.js";
import { fill, h, keyedList, setText } from "../lib/dom.js";
import { shortened } from "../lib/format.js";
import { color } from "../lib/theme.js";
import { historyOf } from "../views/history.js";

const LISTED_POSTS = 5;
const SENSITIVITIES = [
  ["low", "Low: fewer alerts"],
  ["normal", "Normal"],
  ["high", "High: earlier alerts"],
];
const ANCHORS = {
  agenda: "Judged against the agenda, and what has been said about it.",
  document: "Judged against the text that sets the subject, and what has been said about it.",
  script: "Judged against the script, and what has been said so far.",
  title: "There is no agenda, so the title sets the subject.",
  opening: "There is no agenda or title, so the opening sets the subject.",
};

export default {
  title: "Relevance",
  analyzer: "drift",
  watches: ["utterances"],
  order: 10,
  wide: true,
  everyMs: 500,
  mount(body, meeting) {
    const [state, basis, chart, posts] = [
      h("span"),
      h("span", { class: "muted small" }),
      h("div", { role: "img", "aria-label": "Relevance over time" }),
      h("div", { class: "stack" }),
    ];
    const keep = h("input", { type: "checkbox" });
    const keeping = h(
      "label",
      { class: "row small" },
      keep,
      "Also remember what I mark for later ones of this series or forum",
    );
    const teach = async (what) => {
      await meeting.send({ type: "on_topic", ...what, keep: keep.checked && !keeping.hidden });
      toast("From now on, this counts as on topic.");
    };
    const accept = button("This is on topic", () => teach({}));
    const showPosts = keyedList(
      posts,
      (row) => row.id,
      () => h("p", { class: "row spread" }),
      (element, row) =>
        fill(
          element,
          button(row.excerpt, () => meeting.jumpTo(row.id), { class: "link" }),
          meeting.isAdmin && button("This post is on topic", () => teach({ utterance: row.id }), { class: "small" }),
        ),
    );
    const sensitivity = sensitivityChoice(meeting);
    body.append(
      h("div", { class: "row spread" }, h("p", { class: "row" }, state, basis), accept),
      chart,
      posts,
      keeping,
    );
    if (meeting.isAdmin) body.append(adjustments(sensitivity, teach));

    return (reading) => {
      const isForum = meeting.info.kind === "forum";
      const [word, tone] = reading.drifting
        ? ["Off topic", "warning"]
        : reading.on_topic
          ? ["On topic", "good"]
          : ["May be straying", ""];
      setText(state, word);
      state.className = `tag ${tone}`;
      const anchor =
        isForum && reading.anchor !== "agenda"
          ? "Judged against the opening post and earlier replies."
          : ANCHORS[reading.anchor];
      setText(basis, reading.method === "combined" ? anchor : `${anchor} By words alone, with no language model.`);
      const flagged = isForum ? flaggedPosts(meeting.utterances, reading.accepted) : [];
      showPosts(flagged);
      accept.hidden = !meeting.isAdmin || meeting.info.ended || tone === "good";
      keeping.hidden = !meeting.isAdmin || !meeting.info.group || (accept.hidden && !flagged.length);
      sensitivity.value = reading.sensitivity;
      drawHistory(chart, meeting, isForum);
    };
  },
};

function sensitivityChoice(meeting) {
  const onchange = ({ target }) =>
    meeting.send({ type: "settings", analyzers: { drift: { sensitivity: target.value } } });
  return select({ onchange }, SENSITIVITIES);
}

function adjustments(sensitivity, teach) {
  const allow = async ({ text }, element) => {
    await teach({ text });
    element.reset();
  };
  const subject = h("input", { name: "text", required: true, maxlength: 2000, autocomplete: "off" });
  return h(
    "details",
    {},
    h("summary", { class: "small" }, "Adjust"),
    h(
      "div",
      { class: "stack" },
      field("Sensitivity", sensitivity, "The whole conversation is judged again."),
      form(allow, field("Another subject that is on topic", subject), h("button", {}, "Add subject")),
    ),
  );
}

function flaggedPosts(utterances, accepted) {
  const flagged = utterances.filter((row) => row.on_topic === false && !accepted.includes(row.id));
  return flagged.slice(-LISTED_POSTS).map((row) => ({ id: row.id, excerpt: shortened(row.text, 90) }));
}

async function drawHistory(chart, meeting, isForum) {
  // The lowest point of each run is kept, so that no digression drops out.
  const { trace, xaxis } = historyOf(meeting, "relevance", (low, one) => (one.y < low.y ? one : low));
  const looks = {
    mode: isForum ? "lines+markers" : trace.mode,
    line: { color: color("accent"), width: 2 },
    hovertemplate: "%{y:.2f}<extra></extra>",
  };
  const offTopic = { type: "rect", xref: "paper", x0: 0, x1: 1, y0: 0, y1: 0.5, layer: "below", line: { width: 0 } };
  const drawn = await plot(chart, [{ ...trace, ...looks }], {
    height: 130,
    hovermode: "x",
    xaxis,
    yaxis: { range: [-0.05, 1.05], tickvals: [0.25, 0.75], ticktext: ["Off topic ", "On topic "], showgrid: false },
    shapes: [{ ...offTopic, fillcolor: color("warning-soft") }],
  });
  drawn.removeAllListeners("plotly_click");
  drawn.on("plotly_click", ({ points }) => meeting.jumpTo(points[0].customdata));
}
