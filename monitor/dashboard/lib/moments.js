// A finished meeting's earlier readings. The server works them out on first use, from the start onwards.
import { meetingPath, streamed } from "./api.js";

export class Moments {
  #known = [];
  #loading = null;
  #isComplete = false;

  constructor(meeting, onMore) {
    Object.assign(this, { meeting, onMore });
  }

  /** The last moment at or before an utterance's index, or null until that has come. */
  at(index) {
    if (!this.#loading) this.#load();
    const hasCome = this.#isComplete || this.#known.at(-1)?.index >= index;
    return hasCome ? this.#known.findLast((moment) => moment.index <= index) : null;
  }

  /** For when the transcript has changed. */
  forget() {
    this.#loading?.abort();
    [this.#known, this.#loading, this.#isComplete] = [[], null, false];
  }

  async #load() {
    this.#loading = new AbortController();
    const signal = AbortSignal.any([this.#loading.signal, this.meeting.signal]);
    try {
      for await (const { readings, analyzers, ...moment } of streamed(meetingPath(this.meeting.id, "/moments"), {
        signal,
      })) {
        const before = this.#known.at(-1);
        this.#known.push({
          ...moment,
          readings: { ...before?.readings, ...readings },
          analyzers: { ...before?.analyzers, ...analyzers },
        });
        this.onMore();
      }
    } catch (error) {
      if (!signal.aborted) this.forget();
      throw error;
    }
    this.#isComplete = true;
    this.onMore();
  }
}
