import { h } from "../lib/dom.js";
import { dataTable } from "./data-table.js";

const METRICS = {
  TS: "Total similarity",
  REC: "Pairs that share a concept",
  OS: "Mean similarity of all pairs",
  MS: "Mean similarity of the pairs that share a concept",
  PREC: "Percentage of pairs that share a concept",
};

export function metricsTable(metrics) {
  const figure = (value) => value?.toLocaleString(undefined, { maximumFractionDigits: value < 1 ? 3 : 1 }) ?? "–";
  const pairs = Object.entries({ All: metrics, "Same speaker": metrics.self, "Different speakers": metrics.shared });
  return dataTable(
    ["Pairs", ...Object.entries(METRICS).map(([name, title]) => h("abbr", { title }, name))],
    pairs.filter(([, values]) => values).map(([name, values]) => [name, ...Object.keys(METRICS).map((metric) => figure(values[metric]))]),
  );
}
