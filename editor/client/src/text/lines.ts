import { type Line, Text } from "@codemirror/state";

export function toText(text: string): Text {
  return Text.of(text.split(/\r\n?|\n/));
}

/** Converts every line break to "\n", which is how documents hold them. */
export const withPlainBreaks = (text: string) => text.replace(/\r\n?/g, "\n");

/** The lines that hold a position from `from` to `to`, both included. */
export function* linesBetween(doc: Text, from: number, to: number): Generator<Line> {
  for (let position = from; position <= to; ) {
    const line = doc.lineAt(position);
    yield line;
    position = line.to + 1;
  }
}
