// Time spent on a sentence, without the minutes when its editor was called away.

const LONGEST_PAUSE_MS = 30000;

export class Stopwatch {
  #elapsed = 0;
  #lastSeen = null;

  /** Call on focus and on every keystroke. */
  tick() {
    const now = performance.now();
    if (this.#lastSeen !== null) this.#elapsed += Math.min(now - this.#lastSeen, LONGEST_PAUSE_MS);
    this.#lastSeen = now;
  }

  stop() {
    if (this.#lastSeen !== null) this.tick();
    this.#lastSeen = null;
  }

  /** The milliseconds since the last call. */
  take() {
    const elapsed = Math.round(this.#elapsed);
    this.#elapsed = 0;
    return elapsed;
  }
}
