// Every utterance against every other, for the meeting as it stood when the plot was drawn.
import { api, meetingPath } from "../lib/api.js";
import { field, form, suggestions } from "../lib/controls.js";
import { fill, fillWhenReady, h } from "../lib/dom.js";
import { leaveWhenGone } from "../lib/feed.js";
import { count, percent } from "../lib/format.js";
import { address } from "../lib/links.js";
import { speakerColor } from "../lib/theme.js";
import { RecurrenceMap } from "../views/recurrence-map.js";
import { metricsTable } from "../views/recurrence-metrics.js";
import { tagsView } from "../views/tags.js";

const MOST_IN_LEGEND = 30;
const colorOf = (speaker) => (speaker < 0 ? "muted" : speakerColor(speaker));

export async function show(root, { meetingId, signal }) {
  const [plot, facts, concepts] = [h("div", { class: "card stack" }), h("div", { class: "card stack" }), h("div")];
  const cell = h("section", { class: "card stack", "aria-label": "Chosen cell", "aria-live": "polite" });
  const get = (rest, fields) =>
    api(meetingPath(meetingId, `/recurrence${rest}?${new URLSearchParams(fields)}`), { signal });
  let map;
  addEventListener("theme", () => map?.repaint(), { signal });

  async function draw(fields) {
    const filter = Object.fromEntries(Object.entries(fields).filter(([, value]) => value.trim()));
    const outline = await get("", filter);
    if (!outline.metrics) return fill(plot, h("p", { class: "muted" }, "The plot needs at least two utterances."));
    const held = { ...filter, utterances: outline.utterances };
    const choose = (place) =>
      fillWhenReady(cell, get("/cell", { ...held, ...place }), (found) => cellView(found, place));
    map = new RecurrenceMap(outline, colorOf, (place) => get("/tile", { ...held, ...place }), choose);
    // Not `button`: these are meant to be clicked in quick succession.
    const zoom = (name, factor) => h("button", { type: "button", onclick: () => map.zoom(factor) }, name);
    fill(
      plot,
      h("div", { class: "row" }, zoom("Zoom in", 0.5), zoom("Zoom out", 2), zoom("Show all", Infinity)),
      map.canvas,
      legend(outline),
    );
    fill(
      cell,
      h(
        "p",
        { class: "muted" },
        "Click a cell, or use the arrow keys, to read its two utterances. Drag to move, and scroll to zoom.",
      ),
    );
    fill(
      facts,
      h("h2", {}, count(outline.utterances, "utterance")),
      Object.keys(filter).length > 0 && kept(outline.metrics),
      metricsTable(outline.metrics),
    );
    fill(concepts, suggestions("concepts", outline.concepts));
  }

  const concept = (name, text) => field(text, h("input", { name, list: "concepts" }));
  const filterForm = form(
    draw,
    concept("include", "Only talk related to"),
    concept("exclude", "But not to"),
    h("button", {}, "Redraw"),
  );
  fill(
    root,
    h(
      "div",
      { class: "row spread heading" },
      h("h1", { title: "Recurrence plot" }, "Map of shared ideas"),
      h("a", { href: address({ meeting: meetingId }) }, "Back to the meeting"),
    ),
    h(
      "div",
      { class: "recurrence" },
      plot,
      h("div", { class: "stack" }, cell, facts, h("div", { class: "card" }, filterForm, concepts)),
    ),
  );
  await draw({});
  leaveWhenGone(meetingId, signal);
}

function kept({ utterances, TS_share: share }) {
  return h(
    "p",
    {},
    `The filter keeps ${count(utterances, "utterance")}, with ${percent(share ?? 0)} of all similarity.`,
  );
}

function legend({ speakers }) {
  const key = (name, at) =>
    h("span", {}, h("span", { class: "swatch", style: `background: var(--${colorOf(at)})` }), name);
  return [
    h("p", { class: "row" }, speakers.slice(0, MOST_IN_LEGEND).map(key)),
    h(
      "p",
      { class: "muted small" },
      "Time runs down and to the right. A cell has the colour of its row's speaker, and is stronger the more the two utterances have in common.",
    ),
  ];
}

function cellView({ utterances, similarity, concepts, words }, { row, column }) {
  return [
    h("h2", {}, `Similarity ${similarity.toFixed(2)}`),
    utterances.map(({ speaker, text }, at) =>
      h("p", {}, h("strong", {}, `${[row, column][at] + 1}. ${speaker ?? ""}`), " ", text),
    ),
    tagsView("Shared concepts:", concepts) || h("p", { class: "muted" }, "They share no concept."),
    tagsView("Words in both:", words),
  ];
}
