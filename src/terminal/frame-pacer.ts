/** Steady output is painted at most once in each frame of a 60 Hz display. */
const FRAME_MS = 16;
/** An echo often comes in a few writes, so this many paints go out at once before pacing starts. */
const BURST = 3;
/** How long a child may hold back its screen with synchronized output. */
const MAX_HOLD_MS = 250;

/** Decides when to paint. An echo is painted at once, and a flood of output at a steady rate. */
export class FramePacer {
  readonly #paint: () => void;
  readonly #isHeld: () => boolean;
  #cancelPaint: (() => void) | undefined;
  #holdTimer: NodeJS.Timeout | undefined;
  #paintedAt = 0;
  #burst = 0;

  constructor(paint: () => void, isHeld: () => boolean) {
    this.#paint = paint;
    this.#isHeld = isHeld;
  }

  request(): void {
    if (this.#cancelPaint) return;
    const wait = this.#paintedAt + FRAME_MS - performance.now();
    if (wait <= 0) this.#burst = 0;
    if (this.#burst < BURST) {
      const immediate = setImmediate(() => this.#due());
      this.#cancelPaint = () => clearImmediate(immediate);
    } else {
      const timer = setTimeout(() => this.#due(), wait);
      this.#cancelPaint = () => clearTimeout(timer);
    }
  }

  /** Call it when a key is pressed, so that the echo does not wait behind an animation's frames. */
  noteInput(): void {
    this.#burst = 0;
  }

  cancel(): void {
    this.#cancelPaint?.();
    this.#cancelPaint = undefined;
    clearTimeout(this.#holdTimer);
    this.#holdTimer = undefined;
  }

  #due(): void {
    this.#cancelPaint = undefined;
    if (this.#isHeld()) this.#holdTimer ??= setTimeout(() => this.#paintNow(), MAX_HOLD_MS);
    else this.#paintNow();
  }

  #paintNow(): void {
    this.cancel();
    this.#burst++;
    this.#paint();
    this.#paintedAt = performance.now();
  }
}
