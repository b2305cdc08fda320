// Streams the browser's microphone to a meeting. While the connection is down, audio waits here.
import { api, openSocket } from "../lib/api.js";

const RETRY_MS = 1000;
const MAX_WAITING_SECONDS = 120;
const REFUSALS = {
  NotAllowedError: "The browser was not allowed to use the microphone. Allow it beside the address bar, and try again.",
  NotFoundError: "No microphone was found. Plug one in, and try again.",
  OverconstrainedError: "That microphone is gone. Choose another, and try again.",
  NotReadableError: "The microphone cannot be opened. Close other programs that use it, and try again.",
};

export class Microphone {
  /** Where the server announces this microphone's status. */
  topic = null;
  /** What the person should know, if anything. */
  notice = null;
  isOn = false;
  #waiting = [];
  #socket = null;
  #media;
  #context;

  constructor(meetingId, onChange) {
    Object.assign(this, { meetingId, onChange });
  }

  async start({ name = "", deviceId }) {
    if (!navigator.mediaDevices) return this.#tell("Browsers offer the microphone only over HTTPS or on localhost.");
    try {
      await this.#open(deviceId);
    } catch (error) {
      this.#close();
      return this.#tell(REFUSALS[error.name] ?? `The microphone could not be started. ${error.message}`);
    }
    this.#media.getAudioTracks()[0].onended = () =>
      this.stop("The microphone was unplugged. Plug it in, and start again.");
    this.isOn = true;
    this.#connect(new URLSearchParams({ rate: this.#context.sampleRate, name }));
    this.#tell(null);
  }

  stop(notice = null) {
    if (!this.isOn) return;
    this.isOn = false;
    this.#close();
    this.#socket.close(); // what has been sent is still delivered and recognised
    const lost = this.#waitingSeconds >= 1 && `The last ${Math.round(this.#waitingSeconds)} s could not be sent.`;
    this.#waiting = [];
    this.#tell([notice, lost].filter(Boolean).join(" "));
  }

  async #open(deviceId) {
    this.#media = await navigator.mediaDevices.getUserMedia({
      audio: deviceId ? { deviceId: { exact: deviceId } } : true,
    });
    this.#context = new AudioContext();
    await this.#context.audioWorklet.addModule(new URL("audio-worklet.js", import.meta.url));
    const mono = { numberOfOutputs: 0, channelCount: 1, channelCountMode: "explicit" };
    const node = new AudioWorkletNode(this.#context, "pcm", mono);
    node.port.onmessage = ({ data }) => this.#send(data);
    this.#context.createMediaStreamSource(this.#media).connect(node);
  }

  #close() {
    for (const track of this.#media?.getTracks() ?? []) track.stop();
    if (this.#context?.state !== "closed") this.#context?.close();
  }

  get #waitingSeconds() {
    return (this.#waiting.length * (this.#waiting[0]?.length ?? 0)) / this.#context.sampleRate;
  }

  #send(piece) {
    if (!this.isOn) return;
    this.#waiting.push(piece);
    const isOpen = this.#socket.readyState === WebSocket.OPEN;
    if (isOpen) for (const waiting of this.#waiting.splice(0)) this.#socket.send(waiting);
    const unsent =
      this.#waitingSeconds + this.#socket.bufferedAmount / piece.BYTES_PER_ELEMENT / this.#context.sampleRate;
    if (unsent > MAX_WAITING_SECONDS) this.stop("The server cannot be reached. Check the network, and start again.");
  }

  #connect(query) {
    const socket = openSocket(this.meetingId, `/audio?${query}`);
    const isWanted = () => this.isOn && this.#socket === socket;
    this.#socket = socket;
    socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      if (!isWanted()) return;
      if (message.type === "ready") {
        this.topic = message.topic;
        this.#tell(this.notice && "The connection is back. A few words may be missing from when it broke.");
      } else this.stop(message.detail ?? "The meeting has ended, or this link was withdrawn.");
    };
    socket.onclose = () => {
      if (!isWanted()) return;
      this.#tell("The connection is lost. What you say is held here, and sent when it is back.");
      // A refused socket does not say why.
      api("api/access").catch((error) => error.status === 401 && this.stop("This link is no longer valid."));
      setTimeout(() => isWanted() && this.#connect(query), RETRY_MS);
    };
  }

  #tell(notice) {
    this.notice = notice;
    this.onChange();
  }
}
