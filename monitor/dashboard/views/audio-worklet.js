// Runs on the browser's audio thread, and posts the microphone's sound as 16-bit samples.
const PIECES_A_SECOND = 25;

registerProcessor(
  "pcm",
  class extends AudioWorkletProcessor {
    #piece = new Int16Array(Math.round(sampleRate / PIECES_A_SECOND));
    #filled = 0;

    process([[samples = []]]) {
      for (const sample of samples) {
        this.#piece[this.#filled++] = Math.max(-1, Math.min(1, sample)) * 32767;
        if (this.#filled < this.#piece.length) continue;
        this.port.postMessage(this.#piece);
        this.#filled = 0;
      }
      return true;
    }
  },
);
