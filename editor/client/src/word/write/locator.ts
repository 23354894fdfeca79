import { lineStarts } from "../../preview/markdown/syntax";
import { tokensOf } from "../../text/words";
import type { Words } from "./elements";

/** More markup than this seldom lies between two words, and a miss must not cost a search of a long block. */
const REACH = 2000;

/**
 * Finds parsed text in its source, since the parser gives only the lines of each block. The positions decide where
 * a comment starts and whose name a change gets, and never what the document says.
 */
export class Locator {
  private readonly starts: number[];
  private position = 0;
  private end = 0;

  /** `source` starts at `offset`. */
  constructor(
    private readonly source: string,
    private readonly offset: number,
  ) {
    this.starts = lineStarts(source);
  }

  get at(): number {
    return this.offset + this.position;
  }

  enter([first, end]: [number, number]): void {
    this.position = this.starts[first] ?? this.source.length;
    this.end = this.starts[end] ?? this.source.length;
  }

  /** Text that differs from its source, as by an escape or an indent, is found word by word. */
  locate(text: string): Words[] {
    const whole = this.find(text);
    if (whole !== null) return [{ text, at: whole }];
    return tokensOf(text).map((word) => ({ text: word, at: (word.trim() && this.find(word)) || this.at }));
  }

  /** Moves past `text`, and gives where it starts. */
  find(text: string): number | null {
    const limit = Math.min(this.end, this.position + REACH + text.length);
    const index = this.source.slice(this.position, limit).indexOf(text);
    if (index < 0) return null;
    this.position += index + text.length;
    return this.at - text.length;
  }

  /** Moves past the address of a link or a picture, whose words may come again in the text. */
  leaveLink(): void {
    const tail = /[*_~=`]*\](?:\([^)]*\)|\[[^\]]*\])?/y;
    tail.lastIndex = this.position;
    if (tail.test(this.source)) this.position = Math.min(tail.lastIndex, this.end);
  }
}
