const PIXELS_PER_CHARACTER = 0.5;

/** Empty space that stands for text which is not rendered. */
export class Gap {
  readonly element = document.createElement("div");
  height = 0;

  resize(height: number): void {
    this.height = height;
    this.element.style.height = `${height}px`;
  }
}

export function estimate(characters: number): number {
  return characters * PIXELS_PER_CHARACTER;
}

/** Whether a height is near enough to the estimate for the scroll bar to make sense. */
export function isFair(height: number, characters: number): boolean {
  return Math.abs(height - estimate(characters)) <= estimate(characters) / 2;
}
