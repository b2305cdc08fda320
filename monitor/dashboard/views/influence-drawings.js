// One group's weights in one condition, drawn as a graph and, for three members, as a ternary plot.
import { h, svg } from "../lib/dom.js";
import { shortened } from "../lib/format.js";
import { speakerColor } from "../lib/theme.js";

const [WIDTH, HEIGHT, NODE] = [400, 330, 17];
const TERNARY_REACH = 140;
const inkOf = (at) => `var(--${speakerColor(at)})`;

export const membersOf = (weights) => [...new Set(weights.map((row) => row.member))].sort();

export function withInterval(value, { low, high }) {
  return low === null ? value.toFixed(2) : `${value.toFixed(2)} (${low.toFixed(2)} to ${high.toFixed(2)})`;
}

function figure(name, caption, ...children) {
  const drawing = svg(
    "svg",
    { class: "drawing", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": name },
    children,
  );
  return h("figure", {}, drawing, h("figcaption", { class: "muted small" }, caption));
}

export function influenceGraph(weights) {
  const members = membersOf(weights);
  const place = (name, radius = 118) => {
    const turn = (2 * Math.PI * members.indexOf(name)) / members.length + (members.length === 2 ? -Math.PI / 2 : 0);
    return [WIDTH / 2 + radius * Math.sin(turn), HEIGHT / 2 - radius * Math.cos(turn)];
  };
  // In a large group, the doubtful arrows would hide the clear ones.
  const isSmall = members.length <= 4;
  const edges = weights.filter((row) => row.member !== row.toward && (row.clear || (isSmall && row.weight !== null)));
  const node = (name, at) => {
    const [[cx, cy], [x, y]] = [place(name), place(name, 152)];
    const own = weights.find((row) => row.member === name && row.toward === name).weight;
    return [
      svg("circle", { cx, cy, r: NODE, fill: "var(--card)", stroke: inkOf(at), "stroke-width": 3 }),
      svg("text", { x: cx, y: cy, style: "font-size: 11px" }, own?.toFixed(2) ?? "?"),
      svg(
        "text",
        { x: members.length === 2 ? cx : x, y: Math.abs(y - cy) < 25 ? cy + 30 : y, class: "over" },
        shortened(name),
      ),
    ];
  };
  const doubt = isSmall ? "A dashed one could be chance." : "Those that could be chance are left out.";
  return figure(
    "Influence graph",
    `An arrow points to the one who is moved. ${doubt} Circles hold each member's weight on their own view.`,
    edges.map((row) => arrow(row, place(row.toward), place(row.member), inkOf(members.indexOf(row.toward)), isSmall)),
    members.map(node),
  );
}

function arrow(row, [x, y], [toX, toY], ink, showsWeight) {
  const length = Math.hypot(toX - x, toY - y);
  const [start, end] = [NODE + 4, length - NODE - 14];
  const width = row.clear ? 1.5 + 5 * Math.min(1, Math.abs(row.weight)) : 1;
  const along = (distance, aside) => [
    x + (distance * (toX - x) - aside * (toY - y)) / length,
    y + (distance * (toY - y) + aside * (toX - x)) / length,
  ];
  const [textX, textY] = along(length / 2, 18);
  return svg(
    "g",
    { class: row.clear ? "clear" : "doubtful" },
    svg("title", {}, `${row.toward} moves ${row.member}: ${withInterval(row.weight, row)}`),
    svg("path", {
      d: `M${along(start, 7)} Q${along(length / 2, 26)} ${along(end, 9)}`,
      fill: "none",
      stroke: ink,
      "stroke-width": width,
      "stroke-dasharray": !row.clear && "4 4",
    }),
    svg("path", { d: `M${along(end + 12, 6)} L${along(end - 2, 3)} L${along(end + 1, 15)} Z`, fill: ink }),
    (showsWeight || row.weight < 0) && svg("text", { x: textX, y: textY, class: "over" }, row.weight.toFixed(2)),
  );
}

export function ternaryPlot(weights) {
  const members = membersOf(weights);
  if (members.length !== 3) return null;
  const corners = [
    [200, 52],
    [298, 222],
    [102, 222],
  ]; // with room around them, where negative weights fall
  const place = (shares) => [0, 1].map((axis) => shares.reduce((sum, share, at) => sum + share * corners[at][axis], 0));
  const corner = (name, at) => {
    const [x, y] = corners[at];
    const style = `fill: ${inkOf(at)}; font-weight: 650; text-anchor: ${at === 2 ? "end" : "start"}`;
    return svg("text", { x: x + (at === 2 ? -14 : 14), y, style }, shortened(name));
  };
  const spoke = (at) => `M${corners[at]} L${place(members.map((_, other) => (other === at ? 0 : 0.5)))}`;
  const point = (name, at) => {
    const shares = members.map(
      (toward) => weights.find((row) => row.member === name && row.toward === toward).relative,
    );
    if (shares.includes(null)) return null;
    const [centre, exact] = [place([1 / 3, 1 / 3, 1 / 3]), place(shares)];
    const excess = Math.max(1, Math.hypot(exact[0] - centre[0], exact[1] - centre[1]) / TERNARY_REACH);
    const [x, y] = centre.map((middle, axis) => middle + (exact[axis] - middle) / excess);
    const dot = { cx: x, cy: y, r: 5, stroke: inkOf(at), "stroke-width": 2, fill: excess > 1 ? "none" : inkOf(at) };
    return [svg("circle", dot), svg("text", { x, y: y + (at ? 16 : -14), class: "over" }, shortened(name))];
  };
  return figure(
    "Ternary plot",
    "A dot lies toward the corners of those whom that member follows. In the centre, all count equally. A hollow dot lies further out than shown.",
    svg("path", { d: `M${corners.join(" L")} Z`, fill: "var(--soft)", stroke: "var(--muted)" }),
    svg("path", { d: [0, 1, 2].map(spoke).join(" "), stroke: "var(--line)" }),
    members.map(corner),
    members.map(point),
  );
}
