import { h } from "../lib/dom.js";
import { dataTable } from "./data-table.js";

const METRICS = {
  TS: ["Total", "the sum of all similarities"],
  REC: ["Linked", "the pairs that share a concept"],
  OS: ["Mean", "the mean similarity of all pairs"],
  MS: ["Mean if linked", "the mean similarity of the pairs that share a concept"],
  PREC: ["% linked", "the percentage of pairs that share a concept"],
};

export function metricsTable(metrics) {
  const figure = (value) => value?.toLocaleString(undefined, { maximumFractionDigits: value < 1 ? 3 : 1 }) ?? "–";
  const pairs = Object.entries({ All: metrics, "Same speaker": metrics.self, "Different speakers": metrics.shared });
  return dataTable(
    [
      "Pairs",
      ...Object.entries(METRICS).map(([name, [plain, meaning]]) => h("abbr", { title: `${name}: ${meaning}` }, plain)),
    ],
    pairs
      .filter(([, values]) => values)
      .map(([name, values]) => [name, ...Object.keys(METRICS).map((metric) => figure(values[metric]))]),
  );
}
