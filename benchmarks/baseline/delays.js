import { closeSync, openSync, readSync } from 'node:fs';

// As in SendTimes.java.
const FRAMES_KEPT = 2048;

// The delays of frames. Node cannot map the file of send times, so it notes the arrivals and reads the file afterwards.
export class Delays {
  constructor(file) {
    this.file = file;
    this.arrivals = null;
  }

  start() {
    this.origin = Number(process.hrtime.bigint()) / 1e6 - performance.now();
    this.arrivals = [];
  }

  note(bot, tick) {
    if (this.arrivals && !tick.kf) {
      this.arrivals.push(bot * FRAMES_KEPT + (tick.frame_seq % FRAMES_KEPT), performance.now());
    }
  }

  micros(quantile) {
    const file = openSync(this.file);
    const sent = Buffer.alloc(8);
    const delays = new Float64Array(this.arrivals.length / 2).map((_, frame) => {
      readSync(file, sent, 0, 8, 8 * this.arrivals[2 * frame]);
      return this.origin + this.arrivals[2 * frame + 1] - Number(sent.readBigInt64BE()) / 1e6;
    });
    closeSync(file);
    this.arrivals = null;
    return Math.round(1000 * delays.sort()[Math.floor(quantile * delays.length)]);
  }
}
