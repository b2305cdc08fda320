// What a poll's closed rounds show.
import { h, svg } from "../lib/dom.js";
import { count, percent, shortened } from "../lib/format.js";
import { dataTable } from "./data-table.js";

const [WIDTH, MARGIN] = [360, 56];

/** A poll is drawn anew for each round, and stays as it is within one. */
export const roundKey = ({ poll, round }) => `${round} ${poll}`;

export function pollResult({ options, before, after, moves, switched }) {
  const last = after ?? before;
  if (!last) return h("p", { class: "muted" }, "No one voted.");
  const winner = (side) => ({ first: options[0], second: options[1] })[side] ?? "Tie";
  const weighted = (tally) =>
    tally.weighted ? `${winner(tally.weighted)}, ${Math.min(99, Math.round(tally.confidence * 100))}%` : "Tie";
  const majority = (tally) => `${winner(tally.majority)}, ${Math.max(...tally.votes)} to ${Math.min(...tally.votes)}`;
  const rounds = Object.entries({ Before: before, After: after }).filter(([, tally]) => tally);
  return [
    h("p", { class: "big" }, winner(last.weighted)),
    last.weighted !== last.majority &&
      h("p", { class: "muted" }, "Weighing confidence gives another answer than counting heads."),
    dataTable(
      ["Round", "Weighted by confidence", "Majority"],
      rounds.map(([name, tally]) => [name, weighted(tally), majority(tally)]),
    ),
    moves.length > 0 && [
      movesView(moves, options),
      h("p", { class: "muted small" }, `${switched} of ${count(moves.length, "voter")} changed sides.`),
    ],
  ];
}

/** A line for each voter, from where they stood before the discussion to where they stood after it. */
function movesView(moves, options) {
  const x = (probability) => MARGIN + (1 - probability) * (WIDTH - MARGIN - 8);
  const text = (at, y, anchor, words) => svg("text", { x: at, y, style: `text-anchor: ${anchor}` }, words);
  const sure = (option) => `Sure of ${shortened(option)}`;
  const voter = ([before, after]) =>
    svg(
      "g",
      { stroke: "var(--accent)", fill: "var(--accent)", "stroke-width": 2, opacity: 0.75 },
      svg("title", {}, `${options[0]}: from ${percent(before)} to ${percent(after)}`),
      svg("line", { x1: x(before), y1: 12, x2: x(after), y2: 62 }),
      svg("circle", { cx: x(before), cy: 12, r: 4, fill: "var(--card)" }),
      svg("circle", { cx: x(after), cy: 62, r: 4 }),
    );
  return svg(
    "svg",
    { class: "drawing", viewBox: `0 0 ${WIDTH} 92`, role: "img", "aria-label": "How each voter moved" },
    svg("line", { x1: x(0.5), x2: x(0.5), y1: 2, y2: 72, stroke: "var(--muted)", "stroke-dasharray": "3 3" }),
    [
      text(0, 12, "start", "Before"),
      text(0, 62, "start", "After"),
      text(x(1), 84, "start", sure(options[0])),
      text(x(0), 84, "end", sure(options[1])),
    ],
    moves.map(voter),
  );
}
