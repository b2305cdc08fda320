// plotly.js, loaded on first use and styled like the page.
import { h } from "./dom.js";
import { isDark } from "./theme.js";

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

/** The present value of a colour of base.css, such as "accent" or "speaker-0". */
export function color(name) {
  const lightAndDark = getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).match(/#\w+/g);
  return lightAndDark[isDark() ? 1 : 0];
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
  return (await plotly()).react(element, traces, themed, { displayModeBar: false, responsive: true });
}
