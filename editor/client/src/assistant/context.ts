// What a model is told of the text and of the conversation so far.

import type { Text } from "@codemirror/state";
import type { Passage, Turn } from "../protocol/generated-assistant";
import { clipped } from "../text/clipped";
import { wholeImages, withStandIns } from "../text/images";
import type { Span } from "../text/literal";
import { shortened } from "../text/shorten";

export const LONGEST_PASSAGE = 20_000;
const [BEFORE, AFTER] = [2000, 1000];
const MOST_TURNS = 20;
const LONGEST_HISTORY = 24_000;
const LONGEST_EARLIER_TURN = 6000;

export function passageAt(doc: Text, { from, to }: Span): Passage {
  const start = wholeImages(doc, { from: Math.max(0, from - BEFORE), to: from }).from;
  return {
    text: clipped(doc, { from, to }, LONGEST_PASSAGE),
    before: withStandIns(doc.sliceString(start, from)),
    after: clipped(doc, { from: to, to: doc.length }, AFTER),
  };
}

/** The last turn whole, after as many of the latest before it as there is room for. */
export function recentTurns(turns: Turn[]): Turn[] {
  const kept = turns.slice(-1);
  let room = LONGEST_HISTORY;
  for (const turn of turns.slice(-1 - MOST_TURNS, -1).reverse()) {
    const text = shortened(turn.text, LONGEST_EARLIER_TURN);
    room -= text.length;
    if (room < 0) break;
    kept.unshift({ from_writer: turn.from_writer, text });
  }
  return kept;
}
