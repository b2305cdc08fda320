// The frame around each module of panels/, whose default export is:
//   title, order (low first), and mount(body, meeting), which returns the function that redraws it;
//   analyzer: whose reading it shows. The frame hides it when that is off, and says why it abstains or has failed;
//   watches: other changes that redraw it (see LiveMeeting.subscribe);
//   showsWithoutReading: keep the body while the analyzer abstains;
//   applies(meeting): false hides it;  wide: it takes the whole row;  everyMs: redraw at most so often.
import { h } from "../lib/dom.js";

export async function loadPanels() {
  const names = await (await fetch("panels.json")).json();
  const modules = await Promise.all(names.map((name) => import(`../panels/${name}`)));
  return modules.map((module) => module.default).sort((one, other) => one.order - other.order);
}

export function panelView(panel, meeting) {
  const note = h("p", { class: "muted", hidden: true });
  const body = h("div", { class: "stack" });
  const element = h("section", { class: `card ${panel.wide ? "wide" : ""}`, "aria-label": panel.title, hidden: true });
  element.append(h("h2", {}, panel.title), note, body);
  const watched = ["info", panel.analyzer, ...(panel.watches ?? [])];
  let render;
  let [drawnAt, timer] = [-Infinity, null];

  function draw() {
    [drawnAt, timer] = [performance.now(), null];
    const { status, reason } = panel.analyzer ? (meeting.analyzers[panel.analyzer] ?? { status: "off" }) : { status: "ok" };
    element.hidden = status === "off" || panel.applies?.(meeting) === false;
    note.hidden = status === "ok";
    note.className = status === "failed" ? "problem" : "muted";
    note.textContent = status === "failed" ? `This analysis has failed: ${reason}` : reason;
    body.hidden = status !== "ok" && !(status === "abstains" && panel.showsWithoutReading);
    if (element.hidden || body.hidden || meeting.signal.aborted) return;
    render ??= panel.mount(body, meeting);
    render(meeting.readings[panel.analyzer]);
  }

  meeting.subscribe((changes) => {
    if (timer === null && watched.some((name) => changes.has(name))) {
      timer = setTimeout(draw, drawnAt + (panel.everyMs ?? 0) - performance.now());
    }
  });
  return element;
}

/** Analyzers from plugins have no panel, and must still be seen to fail. */
export function otherFailuresView(panels, meeting) {
  const element = h("p", { class: "card wide problem", hidden: true });
  meeting.subscribe(() => {
    const failures = Object.entries(meeting.analyzers)
      .filter(([name, { status }]) => status === "failed" && !panels.some((panel) => panel.analyzer === name))
      .map(([name, { reason }]) => `The analyzer ${name} has failed: ${reason}`);
    element.hidden = !failures.length;
    element.textContent = failures.join(" ");
  });
  return element;
}
