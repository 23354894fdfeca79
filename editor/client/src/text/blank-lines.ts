import type { Text } from "@codemirror/state";

const isBlank = (character: string | undefined) =>
  character === " " || character === "\t" || character === "\n";

/** Where the last line that has text ends, between `from` and `to`. `from` if all are blank. */
export function textEnd(doc: Text, from: number, to: number): number {
  for (let end = to; end > from; ) {
    const line = doc.lineAt(end);
    if (/[^ \t]/.test(line.text.slice(Math.max(from - line.from, 0), end - line.from))) return end;
    end = line.from - 1;
  }
  return from;
}

/** The text up to the end of its last line that is not blank, and the rest. */
export function splitTrailingBlankLines(whole: string): [text: string, blankLines: string] {
  let end = whole.length;
  while (isBlank(whole[end - 1])) end--;
  if (end) end = whole.includes("\n", end) ? whole.indexOf("\n", end) : whole.length;
  return [whole.slice(0, end), whole.slice(end)];
}

/** The blank lines that the text opens with, and the rest. */
export function splitLeadingBlankLines(whole: string): [blankLines: string, text: string] {
  let start = 0;
  while (isBlank(whole[start])) start++;
  start = start ? whole.lastIndexOf("\n", start - 1) + 1 : 0;
  return [whole.slice(0, start), whole.slice(start)];
}

/** Unlike `trim`, keeps the first line's indent and the last one's trailing spaces. */
export function trimBlankLines(whole: string): string {
  return splitLeadingBlankLines(splitTrailingBlankLines(whole)[0])[1];
}
