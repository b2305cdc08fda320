import { api, download, meetingPath } from "../lib/api.js";
import { button, confirmThen, dialog } from "../lib/controls.js";
import { h, setText } from "../lib/dom.js";
import { KINDS, meetingFacts, meetingName } from "../lib/format.js";
import { address } from "../lib/links.js";
import { showDetails } from "./meeting-form.js";
import { showShare } from "./share.js";

const EXPORTS = {
  "report.html": ["Report", "One page to read, print or send on. It holds no private notes."],
  "transcript.csv": ["Transcript as CSV", "Each utterance with its readings, for a spreadsheet."],
  "alerts.csv": ["Alerts as CSV", "Each alert, and whether it was marked wrong."],
  "transcript.vtt": ["Captions as WebVTT", "For a video player."],
  "result.json": ["Everything as JSON", "For programs."],
};

/** The title and state, beside `controls`. */
export function meetingHeading(meeting, controls) {
  const title = h("h1", {}, "Loading…");
  const state = h("span", { class: "tag", role: "status", hidden: true });
  const facts = h("span", { class: "muted small facts" });
  meeting.subscribe(() => {
    const { info, transcript } = meeting;
    const [text, tone] = stateOf(meeting);
    setText(title, meetingName(info, KINDS[info.kind] ?? "Loading…"));
    document.title = title.textContent;
    setText(facts, meetingFacts(info, transcript.length));
    setText(state, text);
    [state.hidden, state.className] = [!info.kind, `tag ${tone}`];
  });
  return h("div", { class: "row spread heading" }, h("div", { class: "row" }, title, state, facts), controls);
}

function stateOf({ isLoaded, seq, info, connection }) {
  if (!isLoaded) return ["Analysing…", "warning"];
  if (seq === 0) return ["No such meeting yet", "warning"];
  if (info.ended) return ["Ended", ""];
  return connection === "live" ? ["● Live", "good"] : ["Not up to date", "warning"];
}

export function meetingControls(meeting) {
  const { id, isAdmin } = meeting;
  const openCompact = () =>
    open(address({ meeting: id, page: "compact" }), `compact ${id}`, "popup,width=400,height=680");
  const end = () =>
    confirmThen("End this meeting?", "It ends for everyone, and cannot be reopened.", "End it", () =>
      meeting.send({ type: "end" }),
    );
  const remove = async () => {
    await api(meetingPath(id), { method: "DELETE" });
    location.hash = address();
  };
  const trend = h("a", { class: "button", hidden: true }, "Trend");
  const whileLive = [button("Compact view", openCompact), isAdmin && button("End meeting", end)];
  const explanation = "Its transcript, alerts and links are removed, for good.";
  meeting.subscribe(() => {
    const { ended, group } = meeting.info;
    for (const control of whileLive.filter(Boolean)) control.hidden = ended;
    element.hidden = !meeting.seq;
    trend.hidden = !ended || !group;
    trend.href = address({ page: "trends", series: group });
  });
  const element = h(
    "div",
    { class: "row", hidden: true },
    whileLive[0],
    isAdmin && [trend, button("Details", () => showDetails(meeting)), button("Share", () => showShare(meeting))],
    button("Export", () => showExports(meeting)),
    whileLive[1],
    isAdmin &&
      button("Delete", () => confirmThen("Delete this meeting?", explanation, "Delete", remove), { class: "quiet" }),
  );
  return element;
}

function showExports({ id, info }) {
  const row = ([form, [name, purpose]]) => {
    const save = () => download(meetingPath(id, `/export/${form}`), `${meetingName(info, id).slice(0, 80)} ${form}`);
    return h("div", {}, button(name, save, { class: "link" }), h("p", { class: "muted small" }, purpose));
  };
  dialog("Export", Object.entries(EXPORTS).map(row));
}
