// Runs on the browser's audio thread, and hands over the microphone's sound in blocks of 20 ms.

/** It names nothing outside itself, since its source may be all that the audio thread gets. */
export function register() {
  /** @type {any} TypeScript's libraries do not describe AudioWorkletGlobalScope. */
  const scope = globalThis;

  class Capture extends scope.AudioWorkletProcessor {
    /** @param {{processorOptions?: {step: number}}} options one sample is the mean of `step` */
    constructor({ processorOptions: { step } = { step: 1 } }) {
      super();
      this.block = new Float32Array(Math.round((scope.sampleRate / step) * 0.02));
      this.step = step;
      this.taken = 0;
    }

    /** @param {Float32Array[][]} inputs */
    process(inputs) {
      for (const sample of inputs[0][0] ?? []) {
        this.block[Math.floor(this.taken++ / this.step)] += sample / this.step;
        if (this.taken === this.step * this.block.length) {
          this.port.postMessage(this.block);
          this.block.fill((this.taken = 0));
        }
      }
      return true;
    }
  }

  scope.registerProcessor("sisheng-capture", Capture);
}

if ("registerProcessor" in globalThis) register();
