import { download, meetingPath } from "../lib/api.js";
import { button } from "../lib/controls.js";
import { fill, h, svg } from "../lib/dom.js";
import { count, shortened } from "../lib/format.js";

const [WIDTH, HEIGHT] = [360, 260];
const ARROW = "M 0 0 L -9 -4.5 L -9 4.5 Z";

export default {
  title: "Turn-taking and language",
  analyzer: "overload",
  order: 50,
  wide: true,
  folded: true,
  everyMs: 1000,
  mount(body, meeting) {
    const [turns, language] = [h("div"), h("div")];
    const column = (picture, name, caption) => {
      const save = () => download(meetingPath(meeting.id, `/graphs/${name}.graphml`), `${meeting.id}.${name}.graphml`);
      const saving = button("Download the whole meeting's graph", save, { class: "link", title: "GraphML" });
      return h("div", {}, picture, h("p", { class: "muted small" }, caption, " ", saving));
    };
    body.append(
      h(
        "div",
        { class: "graphs" },
        column(turns, "turns", "Who spoke after whom in the last 60 sentences."),
        column(
          language,
          "language",
          "Who used their commonest words. Dots of one colour belong to one strand of talk.",
        ),
      ),
    );
    let drawn;
    return ({ turn_graph: turnGraph, language_graph: languageGraph }) => {
      const graphs = JSON.stringify([turnGraph, languageGraph]);
      if (graphs === drawn) return; // they change once a window, and redrawing would close an open tooltip
      drawn = graphs;
      const paint = (name) => `var(--${meeting.colorOf(name)})`;
      fill(turns, picture("Turn-taking graph", drawTurns(turnGraph, paint)));
      fill(language, picture("Language graph", drawLanguage(languageGraph, paint)));
    };
  },
};

function picture(name, shapes) {
  return svg("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": name }, shapes);
}

function text(words, x, y, anchor, fill = "var(--text)") {
  return svg("text", { x, y, fill, "text-anchor": anchor, "dominant-baseline": "middle" }, shortened(words));
}

function drawTurns({ speakers, links }, paint) {
  const most = Math.max(...speakers.map((speaker) => speaker.units));
  const nodes = new Map(
    speakers.map(({ name, units }, index) => {
      const angle = 2 * Math.PI * ((index + 0.5) / speakers.length) - Math.PI / 2;
      const [x, y] = [WIDTH / 2 + 125 * Math.cos(angle), HEIGHT / 2 + 92 * Math.sin(angle)];
      return [name, { name, units, x, y, radius: 5 + 12 * Math.sqrt(units / most) }];
    }),
  );
  const drawNode = ({ name, units, x, y, radius }) => [
    svg(
      "circle",
      { cx: x, cy: y, r: radius, fill: paint(name) },
      svg("title", {}, `${name}: ${count(units, "sentence")}`),
    ),
    text(name, x, y + (y < HEIGHT / 2 ? -1 : 1) * (radius + 10), "middle"),
  ];
  const arrows = links.map((link) => drawArrow(nodes.get(link.from), nodes.get(link.to), link.count, paint(link.from)));
  return [arrows, [...nodes.values()].map(drawNode)];
}

/** Drawn along the x axis and turned into place. It bows, so that the arrow back does not hide it. */
function drawArrow(from, to, times, color) {
  const length = Math.hypot(to.x - from.x, to.y - from.y);
  const degrees = (Math.atan2(to.y - from.y, to.x - from.x) * 180) / Math.PI;
  const [start, end] = [from.radius + 2, length - to.radius - 2];
  const d = `M ${start} -5 Q ${length / 2} -16 ${end - 8} -6`;
  return svg(
    "g",
    { transform: `translate(${from.x} ${from.y}) rotate(${degrees})`, opacity: 0.7 },
    svg("title", {}, `${to.name} after ${from.name}: ${count(times, "time")}`),
    svg("path", { d, fill: "none", stroke: color, "stroke-width": Math.min(5, 0.6 + times / 2.5) }),
    svg("path", { d: ARROW, fill: color, transform: `translate(${end} -5) rotate(8)` }),
  );
}

function drawLanguage({ speakers, words }, paint) {
  const [left, right] = [115, WIDTH - 110];
  const heightOf = (index, { length }) => (HEIGHT * (index + 0.5)) / length;
  const dot = (cx, cy, r, community) =>
    svg(
      "circle",
      { cx, cy, r, fill: `hsl(${(215 + community * 137.5) % 360} 55% 52%)` },
      svg("title", {}, `Strand (graph community) ${community + 1}`),
    );
  const lines = words.map(({ uses }, row) =>
    speakers.map(({ name }, index) => {
      const d = `M ${left} ${heightOf(index, speakers)} L ${right} ${heightOf(row, words)}`;
      return (
        Object.hasOwn(uses, name) &&
        svg("path", { d, stroke: paint(name), "stroke-width": Math.min(4, uses[name]), opacity: 0.35 })
      );
    }),
  );
  return [
    lines,
    speakers.map(({ name, community }, index) => [
      dot(left, heightOf(index, speakers), 7, community),
      text(name, left - 11, heightOf(index, speakers), "end", paint(name)),
    ]),
    words.map(({ word, community }, row) => [
      dot(right, heightOf(row, words), 4.5, community),
      text(word, right + 9, heightOf(row, words), "start"),
    ]),
  ];
}
