// The ways to bring talk into a meeting that has none yet.
import { api, meetingPath, query } from "../lib/api.js";
import { button, dialog, fileButton, toast } from "../lib/controls.js";
import { h, setText, settled } from "../lib/dom.js";
import { count, label, percent } from "../lib/format.js";
import { address, copyable } from "../lib/links.js";

// A gateway that dies during an upload cannot announce the failure.
const UPLOAD_SILENCE_MS = 20_000;

export function sourcesView(meeting) {
  const progress = h("p", { class: "card", role: "status", hidden: true });
  const problem = h("p", { class: "problem", role: "alert" });
  const choice = (control, text) => h("div", { class: "stack" }, control, h("p", { class: "muted small" }, text));
  const speak = h(
    "a",
    { class: "button primary", href: address({ meeting: meeting.id, page: "speak" }), target: "_blank" },
    "Use the microphone",
  );
  const microphone = choice(speak, "Opens in its own tab. With Share, each person can use their own.");
  const choices = h(
    "section",
    { class: "card stack", "aria-label": "Sources", hidden: true },
    h("h2", {}, "Now bring the conversation in"),
    h(
      "div",
      { class: "choices" },
      microphone,
      choice(
        fileButton("Upload a file", upload),
        "A recording, or a transcript from Zoom, Teams, Meet, Otter, Slack or a table.",
      ),
      choice(
        button("Send from a program", () => showSnippet(meeting)),
        "A command to copy, with a token for this meeting alone.",
      ),
    ),
    problem,
  );
  let [isUploading, refusal] = [false, ""];

  async function upload(file) {
    [isUploading, refusal] = [true, ""];
    forgetProgress();
    try {
      const { meetings } = await api(meetingPath(meeting.id, `/upload${query({ name: file.name })}`), { body: file });
      if (meetings.length > 1)
        toast(`The file held ${count(meetings.length, "conversation")}. The others are under Meetings.`);
    } catch (error) {
      refusal = `${file.name}: ${error.message}`;
      if (meeting.transcript.length || meeting.signal.aborted) toast(refusal);
    }
    isUploading = false;
    forgetProgress();
  }

  function forgetProgress() {
    delete meeting.statuses.upload;
    draw();
  }

  function draw() {
    const { stage, share } = meeting.statuses.upload ?? {};
    const isGoing = stage && stage !== "failed";
    progress.hidden = !isUploading && (!isGoing || meeting.info.ended);
    setText(progress, isGoing ? `${label(stage)} the file: ${percent(share)}` : "Sending the file…");
    setText(problem, refusal || (stage === "failed" ? "The upload has failed." : ""));
    microphone.hidden = meeting.info.kind === "forum";
    choices.hidden = !progress.hidden || !meeting.seq || meeting.info.ended || meeting.transcript.length > 0;
  }

  const expire = settled(() => isUploading || forgetProgress(), UPLOAD_SILENCE_MS);
  meeting.subscribe((changes) => {
    if (changes.has("status") && meeting.statuses.upload) expire();
    draw();
  });
  return [choices, progress];
}

async function showSnippet(meeting) {
  const { token } = await api(meetingPath(meeting.id, "/links"), { body: { role: "contribute" } });
  const command = [
    `curl '${new URL(meetingPath(meeting.id, "/events"), location.href)}'`,
    `  -H 'Authorization: Bearer ${token}'`,
    "  -H 'Content-Type: application/json'",
    `  -d '{"speaker": "Ana", "text": "Shall we begin?"}'`,
  ];
  dialog(
    "Send from a program",
    h("p", {}, "Send each utterance like this. The token can only add words to this meeting, and Share can revoke it."),
    copyable("Command", command.join(" \\\n")),
    h("p", {}, h("a", { href: "docs", target: "_blank" }, "The whole API")),
  );
}
