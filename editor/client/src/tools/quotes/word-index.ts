import type { Text } from "@codemirror/state";
import { inSlices } from "../../base/slices";
import { countBelow } from "../../base/sorted";
import { MAX_SHORTLIST_CHARACTERS, MAX_SHORTLIST_PLACES } from "../../protocol/generated";
import type { Span } from "../../text/literal";
import { type WordKeys, wordKeysOf, wordsWithoutMarkup } from "./words";

/** A whole image may lie between a word and the next. */
const NEIGHBOUR_REACH = 1000;

/**
 * The keys of each leaf of the text tree, computed when first needed. They take four bytes a word, and outlast edits
 * elsewhere.
 */
const keysOfLeaves = new WeakMap<Text, WordKeys>();

interface Leaf {
  text: Text;
  from: number;
  keys: WordKeys;
  /** Seldom wanted, so worked out for one call and not kept. */
  words?: RegExpExecArray[];
}

function* leavesOf(text: Text, from: number): Generator<Leaf> {
  if (!text.children) {
    if (!keysOfLeaves.has(text)) keysOfLeaves.set(text, wordKeysOf(text.toString()));
    yield { text, from, keys: keysOfLeaves.get(text) as WordKeys };
  }
  for (const child of text.children ?? []) {
    yield* leavesOf(child, from);
    from += child.length + 1;
  }
}

/** The words of a part of the document, numbered from 0. */
export class WordIndex {
  /** The number of each leaf's first word. */
  private readonly firsts: number[] = [];
  private count = 0;

  static async of(doc: Text, scope: Span): Promise<WordIndex> {
    const text = scope.to - scope.from === doc.length ? doc : doc.slice(scope.from, scope.to);
    return new WordIndex(scope, await inSlices(leavesOf(text, scope.from)));
  }

  private constructor(
    private readonly scope: Span,
    private readonly leaves: Leaf[],
  ) {
    for (const { keys } of leaves) {
      this.firsts.push(this.count);
      this.count += keys.exact.length;
    }
  }

  keys(kind: keyof WordKeys): string {
    return this.leaves.map(({ keys }) => keys[kind]).join("");
  }

  /** Before the first word lies the start of the scope, and after the last its end. */
  word(number: number): Span {
    if (number < 0) return { from: this.scope.from, to: this.scope.from };
    if (number >= this.count) return { from: this.scope.to, to: this.scope.to };
    const index = countBelow(this.firsts, number + 1) - 1;
    const leaf = this.leaves[index] as Leaf;
    leaf.words ??= [...wordsWithoutMarkup(leaf.text.toString())];
    const word = leaf.words[number - (this.firsts[index] as number)] as RegExpExecArray;
    return { from: leaf.from + word.index, to: leaf.from + word.index + word[0].length };
  }

  /**
   * The spans where a quote's words may be, each with one more word on either side, in order and without overlaps. It
   * stops as soon as there are more than the relay accepts.
   */
  shortlist(quote: string, allowsTypos: boolean, isSettled: (word: Span) => boolean): Span[] {
    const kind = allowsTypos ? "rough" : "exact";
    const [text, wanted] = [this.keys(kind), wordKeysOf(quote)[kind]];
    const places: Span[] = [];
    for (let at = wanted ? text.indexOf(wanted) : -1; at >= 0; at = text.indexOf(wanted, at + 1)) {
      const [head, tail, last] = [this.word(at), this.word(at + wanted.length - 1), places.at(-1)];
      if (isSettled(head)) continue;
      const from = Math.max(this.word(at - 1).from, head.from - NEIGHBOUR_REACH);
      const to = Math.min(this.word(at + wanted.length).to, tail.to + NEIGHBOUR_REACH);
      if (last && from <= last.to) last.to = to;
      else places.push({ from, to });
      if (
        places.length > MAX_SHORTLIST_PLACES ||
        to - (last?.to === to ? last.from : from) > MAX_SHORTLIST_CHARACTERS
      )
        break;
    }
    return places;
  }
}
