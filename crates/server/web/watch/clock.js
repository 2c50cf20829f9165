// The playback clock: the current time in the fight, the speed, and whether it is playing. Times are in milliseconds.

export class Clock {
  ms = 0;
  end = 0;
  step = 30;
  speed = 1;
  playing = false;

  /** Advances playback by `elapsed` real time, and pauses at the end. @param {number} elapsed */
  tick(elapsed) {
    if (this.playing) this.seek(this.ms + elapsed * this.speed);
    this.playing &&= this.ms < this.end;
  }

  /** @param {number} ms */
  seek(ms) {
    this.ms = Math.max(0, Math.min(this.end, ms));
  }

  /** Plays or pauses. Playing from the end restarts the fight. */
  toggle() {
    this.playing = !this.playing;
    if (this.playing && this.ms >= this.end) this.ms = 0;
  }

  /** Pauses, and moves by a number of simulation steps: backwards if it is negative. @param {number} steps */
  stepBy(steps) {
    this.playing = false;
    this.seek((Math.floor(this.ms / this.step) + steps) * this.step);
  }
}
