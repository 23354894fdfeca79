/** The highest number that labels a footnote, or 0. */
export function lastNoteNumber(text: string): number {
  return [...text.matchAll(/\[\^(\d{1,9})\]/g)].reduce(
    (most, [, number]) => Math.max(most, Number(number)),
    0,
  );
}
