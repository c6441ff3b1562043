// Runs on the browser's audio thread, and hands over the microphone's sound in blocks of 20 ms.

/** It names nothing outside itself, since its source may be all that the audio thread gets. */
export function register() {
  /** @type {any} TypeScript's libraries do not describe AudioWorkletGlobalScope. */
  const scope = globalThis;

  class Capture extends scope.AudioWorkletProcessor {
    constructor() {
      super();
      this.block = new Float32Array(Math.round(scope.sampleRate * 0.02));
      this.filled = 0;
    }

    /** @param {Float32Array[][]} inputs */
    process(inputs) {
      for (const sample of inputs[0][0] ?? []) {
        this.block[this.filled++] = sample;
        if (this.filled === this.block.length) {
          this.port.postMessage(this.block);
          this.filled = 0;
        }
      }
      return true;
    }
  }

  scope.registerProcessor("sisheng-capture", Capture);
}

if ("registerProcessor" in globalThis) register();
