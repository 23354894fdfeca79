// Describes a place by its words and those around them, and finds it again in a text that may have changed.
import type { Span } from "../../../text/literal";

export interface Passage {
  before: string;
  text: string;
  after: string;
}

export const CONTEXT = 32;
/** With less in common than this, equal words are taken for chance. */
const EVIDENCE = 12;
const MOST_CANDIDATES = 1000;
/** How much a passage may have grown when it is found by its surroundings alone. */
const GROWTH = 300;

export const spelled = ({ before, text, after }: Passage) => before + text + after;

/** A text to find passages in. Its ends are marked, so that a passage there has something before and after it too. */
export class Searchable {
  private readonly padded: string;

  constructor(readonly text: string) {
    this.padded = `␂${text}␃`;
  }

  has(passage: Passage): boolean {
    return this.padded.includes(spelled(passage));
  }

  /** With as much around it as it takes for it to occur only once, and to be `enough`. */
  passageAt({ from, to }: Span, enough = (_passage: Passage) => true): Passage {
    const { padded } = this;
    for (let reach = CONTEXT; ; reach *= 2) {
      const passage = {
        before: padded.slice(Math.max(0, from + 1 - reach), from + 1),
        text: padded.slice(from + 1, to + 1),
        after: padded.slice(to + 1, to + 1 + reach),
      };
      if (reach > padded.length || (this.exactly(passage) && enough(passage))) return passage;
    }
  }

  /** The one place that has these words with these surroundings. */
  exactly(passage: Passage): Span | null {
    const start = this.onlyPlaceOf(spelled(passage));
    return start === null ? null : this.span(start + passage.before.length, passage.text.length);
  }

  /** The place that has its words in the most alike surroundings, or else other words in the same surroundings. */
  roughly(passage: Passage): Span | null {
    return this.byWords(passage) ?? this.bySurroundings(passage);
  }

  private span(start: number, length: number): Span | null {
    const [from, to] = [start - 1, start - 1 + length];
    return from >= 0 && to <= this.text.length ? { from, to } : null;
  }

  private onlyPlaceOf(words: string): number | null {
    const start = this.padded.indexOf(words);
    return start < 0 || this.padded.includes(words, start + 1) ? null : start;
  }

  private byWords({ before, text, after }: Passage): Span | null {
    const { padded } = this;
    const found: Array<{ start: number; alike: number }> = [];
    for (let start = padded.indexOf(text); start >= 0; start = padded.indexOf(text, start + 1)) {
      let [left, right] = [0, 0];
      while (left < before.length && before.at(-1 - left) === padded[start - 1 - left]) left++;
      while (right < after.length && after[right] === padded[start + text.length + right]) right++;
      if (found.push({ start, alike: left + right }) > MOST_CANDIDATES) return null;
    }
    const [best, next] = found.sort((a, b) => b.alike - a.alike);
    const isSure = best && (next ? best.alike - next.alike : Math.max(best.alike, text.length)) >= EVIDENCE;
    return isSure ? this.span(best.start, text.length) : null;
  }

  private bySurroundings({ before, text, after }: Passage): Span | null {
    const place = this.onlyPlaceOf(before);
    if (place === null) return null;
    const start = place + before.length;
    const length = this.padded.indexOf(after, start) - start;
    return length > 0 && length <= text.length + GROWTH ? this.span(start, length) : null;
  }
}
