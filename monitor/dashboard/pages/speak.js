import { api, meetingPath } from "../lib/api.js";
import { form } from "../lib/controls.js";
import { fill, h, setText } from "../lib/dom.js";
import { LiveMeeting } from "../lib/live.js";
import { inputView } from "../views/audio-input.js";
import { Microphone } from "../views/microphone.js";

export async function show(root, { meetingId, access, signal }) {
  const paths = ["api/privacy", meetingPath(meetingId, "/speech")];
  const [privacy, speech] = await Promise.all(paths.map((path) => api(path, { signal })));
  const meeting = new LiveMeeting(meetingId, access, signal);
  const microphone = new Microphone(meetingId, draw);
  const title = h("h1", {}, "Speak");
  const name = h("input", { name: "name", maxlength: 150, placeholder: "Leave empty if several people share it" });
  const devices = h("select", { name: "deviceId" });
  const choice = h("label", { hidden: true }, "Microphone", devices);
  const button = h("button", { class: "primary" });
  const notice = h("p", { class: "problem", role: "status" });
  const level = h("div");

  async function toggle(fields) {
    if (microphone.isOn) return microphone.stop();
    await microphone.start(fields);
    if (signal.aborted) microphone.stop();
    await listDevices();
  }

  // Browsers name the devices only once the microphone has been allowed.
  async function listDevices() {
    const found = (await navigator.mediaDevices?.enumerateDevices()) ?? [];
    const inputs = found.filter((device) => device.kind === "audioinput" && device.label);
    const chosen = devices.value;
    fill(
      devices,
      inputs.map(({ deviceId, label }) => h("option", { value: deviceId, selected: deviceId === chosen }, label)),
    );
    choice.hidden = inputs.length < 2;
  }

  function draw() {
    const status = microphone.isOn && meeting.statuses[microphone.topic];
    setText(title, meeting.info.title ?? "Speak");
    document.title = `${microphone.isOn ? "● " : ""}${title.textContent}`;
    setText(button, microphone.isOn ? "Turn the microphone off" : "Turn the microphone on");
    setText(notice, microphone.notice || (meeting.info.ended ? "The meeting has ended." : ""));
    button.hidden = Boolean(meeting.info.ended) && !microphone.isOn;
    name.disabled = devices.disabled = microphone.isOn;
    fill(level, status && inputView(status));
  }

  meeting.subscribe(draw);
  signal.addEventListener("abort", () => microphone.stop());
  navigator.mediaDevices?.addEventListener("devicechange", listDevices, { signal });
  const isNamed = access.role === "contribute" && access.name;
  const who = isNamed
    ? h("p", {}, "You speak as ", h("strong", {}, access.name), ".")
    : h("label", {}, "Your name", name);
  const about = h("p", { class: "muted" }, whatIsKept(privacy, speech));
  fill(root, h("div", { class: "card narrow stack" }, title, about, form(toggle, who, choice, button), level, notice));
  draw();
  return listDevices();
}

function whatIsKept({ retention_days: days }, { keeps_audio: keepsAudio }) {
  return [
    "While the microphone is on, its sound goes to this meeting's server, which writes down and analyses what is said.",
    keepsAudio ? "The sound is saved there too." : "The sound is not saved.",
    days
      ? `The text is deleted after ${days} ${days === 1 ? "day" : "days"}.`
      : "The text is kept until the host deletes it.",
  ].join(" ");
}
