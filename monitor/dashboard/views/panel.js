// The frame around each module of panels/, whose default export is:
//   title, order (low first), and mount(body, meeting), which returns the function that redraws it;
//   analyzer: whose reading it shows. The frame hides it when that is off, and says why it abstains or has failed;
//   watches: other changes that redraw it (see LiveMeeting.subscribe);
//   showsWithoutReading: keep the body while the analyzer abstains;
//   applies(meeting): false hides it;  wide: it takes the whole row;  everyMs: redraw at most so often;
//   folded: it is closed, and not drawn, until someone opens it.
import { api } from "../lib/api.js";
import { h } from "../lib/dom.js";

export async function loadPanels() {
  const modules = await Promise.all((await api("panels.json")).map((name) => import(`../panels/${name}`)));
  return modules.map((module) => module.default).sort((one, other) => one.order - other.order);
}

export function panelView(panel, meeting) {
  const note = h("p", { class: "muted", hidden: true });
  const body = h("div", { class: "stack" });
  const openKey = `open:${panel.title}`;
  const open = JSON.parse(localStorage.getItem(openKey)) ?? !panel.folded;
  const remember = () => localStorage.setItem(openKey, !fold.open);
  const fold = h("details", { open }, h("summary", { onclick: remember }, h("h2", {}, panel.title)), note, body);
  const element = h(
    "section",
    { class: `card panel ${panel.wide ? "wide" : ""}`, "aria-label": panel.title, hidden: true },
    fold,
  );
  const watched = ["info", panel.analyzer, ...(panel.watches ?? [])];
  let render;

  function draw() {
    const { status, reason } = panel.analyzer
      ? (meeting.analyzers[panel.analyzer] ?? { status: "off" })
      : { status: "ok" };
    const hasNothingYet = status === "abstains" && !panel.showsWithoutReading && !meeting.transcript.length;
    element.hidden = status === "off" || hasNothingYet || panel.applies?.(meeting) === false;
    note.hidden = status === "ok";
    note.className = status === "failed" ? "problem" : "muted";
    note.textContent = status === "failed" ? `This analysis has failed: ${reason}` : reason;
    body.hidden = status !== "ok" && !(status === "abstains" && panel.showsWithoutReading);
    fold.open ||= status === "failed";
    if (element.hidden || body.hidden || !fold.open) return;
    render ??= panel.mount(body, meeting);
    render(meeting.readings[panel.analyzer]);
  }

  fold.ontoggle = () => meeting.isLoaded && draw();
  redrawOn(watched, meeting, draw, panel.everyMs);
  redrawOn(["utterances"], meeting, () => element.hidden && draw());
  return element;
}

/** Calls `draw` after any of the `watched` changes, outside the frame that paints the update, and at most so often. */
export function redrawOn(watched, meeting, draw, everyMs = 0) {
  let [drawnAt, timer] = [-Infinity, null];
  const run = () => {
    [drawnAt, timer] = [performance.now(), null];
    if (!meeting.signal.aborted) draw();
  };
  meeting.subscribe((changes) => {
    if (timer === null && watched.some((name) => changes.has(name)))
      timer = setTimeout(run, drawnAt + everyMs - performance.now());
  });
}

/** Analyzers from plugins have no panel, and must still be seen to fail. */
export function otherFailuresView(panels, meeting) {
  const element = h("p", { class: "card failures problem", hidden: true });
  meeting.subscribe(() => {
    const failures = Object.entries(meeting.analyzers)
      .filter(([name, { status }]) => status === "failed" && !panels.some((panel) => panel.analyzer === name))
      .map(([name, { reason }]) => `The analyzer ${name} has failed: ${reason}`);
    element.hidden = !failures.length;
    element.textContent = failures.join(" ");
  });
  return element;
}
