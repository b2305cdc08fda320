// plotly.js, loaded on first use and styled like the page.
import { h } from "./dom.js";
import { color } from "./theme.js";

const drawn = new Set();
let loading;

function plotly() {
  loading ??= new Promise((resolve, reject) => {
    const onerror = () => {
      loading = null;
      reject(new Error("The charts could not be loaded."));
    };
    document.head.append(h("script", { src: "plotly.js", onload: () => resolve(globalThis.Plotly), onerror }));
  });
  return loading;
}

/** plotly reads markup in every label, so users' text must pass through this. */
export function escapeLabel(text) {
  return String(text).replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;").replaceAll("%", "&#37;");
}

/** Draws or redraws. Resolves to the element, whose `on` then takes plotly's events. */
export async function plot(element, traces, layout = {}) {
  const axis = { gridcolor: color("line"), zeroline: false, fixedrange: true, automargin: true };
  const themed = {
    height: 180,
    margin: { l: 8, r: 8, t: 8, b: 8 },
    paper_bgcolor: "transparent",
    plot_bgcolor: "transparent",
    font: { color: color("muted"), family: "Inter, system-ui, sans-serif", size: 12 },
    showlegend: false,
    ...layout,
    xaxis: { ...axis, ...layout.xaxis },
    yaxis: { ...axis, ...layout.yaxis },
  };
  element.style.minHeight = `${themed.height}px`; // so that the page does not jump when plotly has loaded
  const library = await plotly();
  releaseRemoved(library);
  drawn.add(element);
  return library.react(element, traces, themed, { displayModeBar: false, responsive: true });
}

/** Until it is purged, a chart listens to the window, and so keeps its whole page and meeting in memory. */
function releaseRemoved(library) {
  for (const element of drawn) {
    if (element.isConnected) continue;
    library.purge(element);
    drawn.delete(element);
  }
}
