// The course of a value that each utterance has, for the panels' charts.
const MOST_POINTS = 500;

/**
 * A line of the utterances' `field`, with their ids as `customdata`, and the x axis for it.
 * A long meeting is thinned to one utterance of each run: the one that `pick` keeps, or else the last.
 */
export function historyOf({ utterances, isTimed }, field, pick = (_, later) => later) {
  const points = utterances
    .map((row, at) => ({ id: row.id, x: isTimed ? row.place[0] / 60 : at + 1, y: row[field] }))
    .filter(({ y }) => y != null);
  const stride = Math.ceil(points.length / MOST_POINTS);
  const shown = [];
  for (let first = 0; first < points.length; first += stride)
    shown.push(points.slice(first, first + stride).reduce(pick));
  const trace = {
    x: shown.map(({ x }) => x),
    y: shown.map(({ y }) => y),
    customdata: shown.map(({ id }) => id),
    mode: shown.length === 1 ? "markers" : "lines",
  };
  const numbered = { tickprefix: "#", tickformat: "d", dtick: shown.at(-1)?.x - shown[0]?.x < 12 ? 1 : null };
  return { trace, xaxis: isTimed ? { ticksuffix: " min" } : numbered };
}
