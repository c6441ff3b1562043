// Runs on the browser's audio thread, and hands over the microphone's sound in blocks of 20 ms.

/** @type {any} TypeScript's libraries do not describe AudioWorkletGlobalScope. */
const scope = globalThis;
const BLOCK_SAMPLES = Math.round(scope.sampleRate * 0.02);

class Capture extends scope.AudioWorkletProcessor {
  block = new Float32Array(BLOCK_SAMPLES);
  filled = 0;

  /** @param {Float32Array[][]} inputs */
  process(inputs) {
    for (const sample of inputs[0][0] ?? []) {
      this.block[this.filled++] = sample;
      if (this.filled === BLOCK_SAMPLES) {
        this.port.postMessage(this.block);
        this.filled = 0;
      }
    }
    return true;
  }
}

scope.registerProcessor("sisheng-capture", Capture);
