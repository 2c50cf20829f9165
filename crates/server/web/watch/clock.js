// Where in the fight the page is.

export class Clock {
  ms = 0;
  end = 0;
  step = 30;
  speed = 1;
  playing = false;

  /** Lets some real time pass. @param {number} elapsed */
  tick(elapsed) {
    if (this.playing) this.seek(this.ms + elapsed * this.speed);
    this.playing &&= this.ms < this.end;
  }

  /** @param {number} ms */
  seek(ms) {
    this.ms = Math.max(0, Math.min(this.end, ms));
  }

  /** Plays or pauses. From the end it plays from the start. */
  toggle() {
    this.playing = !this.playing;
    if (this.playing && this.ms >= this.end) this.ms = 0;
  }

  /** Pauses, and moves by whole steps. @param {number} steps */
  stepBy(steps) {
    this.playing = false;
    this.seek((Math.floor(this.ms / this.step) + steps) * this.step);
  }
}
