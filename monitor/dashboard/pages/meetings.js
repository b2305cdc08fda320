// The board: every live meeting, the worst first, and then those that have finished.
import { alertName, isPressing, SIGNS } from "../lib/alerts.js";
import { alertAnnouncer } from "../lib/announce.js";
import { query } from "../lib/api.js";
import { keepFresh, refreshNow } from "../lib/connection.js";
import { button, emptyState, select } from "../lib/controls.js";
import { fill, h, keyedList, setText } from "../lib/dom.js";
import { count, dayAndTime, KINDS, meetingFacts, meetingName, percent } from "../lib/format.js";
import { address } from "../lib/links.js";
import { bar } from "../views/bars.js";
import { filtersView } from "../views/filters.js";

const REFRESH_MS = 1000;
const HOLD_ORDER_MS = 1500;
const FINISHED_STEP = 20;
const MOST_FINISHED = 1000;
const CONCERNS = {
  critical: `${SIGNS.critical} Urgent`,
  warning: `${SIGNS.warning} Needs you`,
  watch: "◐ Watch",
  fine: "✓ Fine",
  idle: "○ Idle",
};
const needsSomeone = ({ concern }) => concern === "critical" || concern === "warning";

export async function show(root, { access, params, signal }) {
  const [filters, filterValues] = await filtersView(
    "meetings",
    { params, signal },
    h("input", {
      type: "search",
      name: "search",
      placeholder: "Search titles",
      "aria-label": "Search titles",
      maxlength: 1000,
    }),
    select({ name: "kind", "aria-label": "Kind" }, [["", "All kinds"], ...Object.entries(KINDS)]),
    h("label", { class: "row" }, h("input", { type: "checkbox", name: "troubled" }), "Only those with a problem"),
  );
  const [live, finished] = ["Live", "Finished"].map(boardSection);
  const more = button("Show more", showMore, { hidden: true });
  const [nothing, noMatch] = [
    nothingYet(),
    h("p", { class: "card muted", hidden: true }, "No meeting matches these filters."),
  ];
  const start = h("a", { class: "button primary", href: address({ page: "start" }) }, "New meeting");
  const heading = h("div", { class: "row spread heading" }, h("h1", {}, "Meetings"), start);
  fill(
    root,
    heading,
    h(
      "div",
      { class: "stack roomy" },
      !access.workspace && pluginFailures(signal),
      filters,
      nothing,
      noMatch,
      live.element,
      finished.element,
      more,
    ),
  );
  let [finishedWanted, announce] = [FINISHED_STEP, alertAnnouncer()];
  filters.addEventListener("input", () => (announce = alertAnnouncer()));

  function showMore() {
    finishedWanted += 5 * FINISHED_STEP;
    refreshNow();
  }

  function draw(board) {
    const { troubled, ...narrowing } = filterValues();
    const rows = troubled ? board.live.filter((row) => needsSomeone(row) || row.concern === "watch") : board.live;
    const needing = board.live.filter(needsSomeone);
    const cut = board.live_count > board.live.length ? `; the worst ${board.live.length} are shown` : "";
    live.show(
      rows,
      `${needing.length} of ${board.live_count} ${needing.length === 1 ? "needs" : "need"} attention${cut}`,
    );
    finished.show(troubled ? [] : board.finished, "");
    more.hidden = troubled || board.finished.length < finishedWanted || finishedWanted >= MOST_FINISHED;
    const [isEmpty, isFiltered] = [
      live.element.hidden && finished.element.hidden,
      troubled || Object.values(narrowing).some(Boolean),
    ];
    [nothing.hidden, noMatch.hidden, filters.hidden] = [
      !isEmpty || isFiltered,
      !isEmpty || !isFiltered,
      isEmpty && !isFiltered,
    ];
    announce(
      needing.flatMap((row) =>
        row.open_alerts.filter(isPressing).map((alert) => ({ meeting: row.id, title: meetingName(row), alert })),
      ),
    );
  }

  const path = () => `api/board${query({ ...filterValues(), finished: Math.min(finishedWanted, MOST_FINISHED) })}`;
  await keepFresh(path, draw, REFRESH_MS, signal);
}

function boardSection(title) {
  const note = h("span", { class: "muted" });
  const list = h("ol", { class: "board card", onpointermove: () => (pointedAt = performance.now()) });
  const element = h(
    "section",
    { class: "stack", "aria-label": title, hidden: true },
    h("div", { class: "row" }, h("h2", {}, title), note),
    list,
  );
  const create = ({ id }) => h("li", {}, h("a", { href: address({ meeting: id }) }));
  const showRows = keyedList(list, (row) => row.id, create, fillRow);
  let [pointedAt, places] = [-Infinity, new Map()];

  function show(rows, text) {
    // A row must not slip away under a pointer that is about to click it.
    const placeOf = ({ id }) => places.get(id) ?? places.size;
    const ordered =
      performance.now() - pointedAt < HOLD_ORDER_MS
        ? rows.toSorted((one, other) => placeOf(one) - placeOf(other))
        : rows;
    places = new Map(ordered.map(({ id }, place) => [id, place]));
    showRows(ordered);
    setText(note, text);
    element.hidden = !rows.length;
  }

  return { element, show };
}

function fillRow(item, row) {
  const facts = meetingFacts(row, row.utterances);
  const kinds = [...new Set(row.open_alerts.filter(isPressing).map((alert) => alertName(alert.kind)))].join(", ");
  const onTopic = row.figures.on_topic !== null && ` · ${percent(row.figures.on_topic)} on topic`;
  item.className = row.concern ?? "";
  fill(
    item.firstChild,
    row.ended
      ? h("span", { class: "muted small" }, dayAndTime(1000 * (row.date ?? row.created)))
      : h("span", { class: "concern" }, CONCERNS[row.concern]),
    h(
      "span",
      { class: "lines" },
      h("strong", {}, meetingName(row, row.id)),
      h("span", { class: "muted small" }, facts),
    ),
    row.ended
      ? h("span", { class: "muted" }, count(row.alerts, "alert"), onTopic)
      : h(
          "span",
          { class: needsSomeone(row) ? "lines" : "muted" },
          needsSomeone(row) && h("strong", {}, kinds),
          h("span", {}, row.reason),
        ),
    row.checklist && progress(row.checklist),
  );
}

function progress({ done, steps }) {
  return h("span", { class: "lines small" }, h("span", {}, `${done} of ${count(steps, "step")}`), bar([done / steps]));
}

function pluginFailures(signal) {
  const element = h("div", { class: "stack", hidden: true });
  const failure = ({ name, reason }) => h("p", { class: "card problem" }, `The plugin ${name} has failed: ${reason}`);
  const draw = (plugins) => {
    element.hidden = !fill(element, plugins.filter(({ status }) => status === "failed").map(failure)).firstChild;
  };
  keepFresh(() => "api/plugins", draw, 5 * REFRESH_MS, signal);
  return element;
}

function nothingYet() {
  const link = (kind, text) => h("a", { class: "button", href: address({ page: "start", kind }) }, text);
  const element = emptyState(
    "No meetings yet",
    h(
      "p",
      { class: "muted" },
      "Start one here, from a microphone, a file or a forum. Those that programs send appear by themselves.",
    ),
    h(
      "p",
      { class: "row" },
      link("meeting", "Run a meeting"),
      link("coaching", "Follow a coaching call"),
      link("forum", "Watch a forum"),
    ),
  );
  element.hidden = true;
  return element;
}
