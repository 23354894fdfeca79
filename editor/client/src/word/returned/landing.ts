// What a returned text adds to the document as it is now: changes under their authors' names, and comments.
import { ChangeSet } from "@codemirror/state";
import { applied, type Replacement } from "../../text/difference";
import type { Span } from "../../text/literal";
import { PositionMap } from "../../text/position-map";
import { wordsIn } from "../../text/words";
import type { TrackedChange, WordThread } from "../types";
import { type Clash, catchUp, isAmong, meeting, near } from "./catch-up";
import { exactDifference } from "./compare";
import type { ReturnedText } from "./returned-text";

/** A copy of the same export that was brought back before. */
export interface EarlierReturn {
  text: string;
  author: string;
}

export interface Landing {
  /** At positions in the present text. */
  changes: TrackedChange[];
  /** This and the next two are at positions in the text with those changes made. */
  threads: WordThread[];
  /** Comments that stand for edits to words which the writer has changed too. */
  clashes: WordThread[];
  /** Comments that stand for edits which could not be made. */
  missed: WordThread[];
  /** Nothing lands only because it has before, though some of it is no longer in the text. */
  isWithheld: boolean;
}

const mapOf = (before: string, edits: Replacement[]) => new PositionMap(ChangeSet.of(edits, before.length));

/** The text that the new edits start from, and those edits. */
function news(returned: ReturnedText, present: string, earlier: EarlierReturn[]): [string, Replacement[]] {
  const { base, text, author } = returned;
  const edits = exactDifference(base, text);
  const ours = earlier.length ? exactDifference(base, present) : [];
  // Where the writer has other words in place of the same ones, the edit was never made.
  const leftTrace = (edit: Replacement) =>
    isAmong(ours, edit, base) ||
    (near(ours, edit).length > 0 &&
      !meeting(ours, edit).some(({ from, to }) => from < edit.to && edit.from < to));
  // One that left no trace was undone, so its edits are news again.
  const landed = earlier
    .map((each) => ({ ...each, edits: exactDifference(base, each.text) }))
    .filter((each) => each.edits.some(leftTrace));
  if (landed.some((each) => each.text === text)) return [text, []];
  const previous = landed.find(
    (each) =>
      each.author === author &&
      2 * each.edits.filter((edit) => near(edits, edit).length).length > each.edits.length,
  );
  if (previous) return [previous.text, exactDifference(previous.text, text)];
  const isKnown = (edit: Replacement) => landed.some((each) => isAmong(each.edits, edit, base));
  return [base, edits.filter((edit) => !isKnown(edit))];
}

/** Names the author of an edit whose new words are at `place` in the returned text. Several may have written them. */
function credited(edit: Replacement, removed: string, place: Span, returned: ReturnedText): TrackedChange[] {
  const credits = meeting(returned.credits, place);
  const writers = credits.filter(({ from, to }) => Math.min(to, place.to) > Math.max(from, place.from));
  const remover = near(returned.credits, place).find(
    (each) =>
      removed &&
      each.removed &&
      wordsIn(each.removed)
        .slice(0, 1)
        .every((word) => removed.includes(word)),
  );
  // A mark such as a hash or a bullet lies beside the words that it is tracked with.
  const marker = wordsIn(edit.insert + removed).length ? undefined : near(returned.credits, place)[0];
  const [first = remover ?? marker, ...others] = writers.filter(
    ({ author }, index) => author !== writers[index - 1]?.author,
  );
  const changes = [{ ...edit, author: first?.author ?? returned.author }];
  if (returned.text.slice(place.from, place.to) !== edit.insert) return changes;
  const starts = others.map(
    ({ from }) => edit.insert.slice(0, from - place.from).replace(/\n[^\p{L}\p{N}]*$/u, "").length,
  );
  return [first, ...others].map((credit, index) => ({
    from: index ? edit.to : edit.from,
    to: edit.to,
    insert: edit.insert.slice(starts[index - 1] ?? 0, starts[index]),
    author: credit?.author ?? returned.author,
  }));
}

function standIn(
  place: Span,
  author: string,
  why: string,
  { was, becomes }: Pick<Clash, "was" | "becomes">,
): WordThread {
  const what = !becomes ? `It removes “${was}”` : was ? `It reads: “${becomes}”` : `It adds “${becomes}”`;
  return { ...place, messages: [{ author, text: `${why} ${what}`, time: null }], resolved: false };
}

/** `earlier` is newest first. */
export function landing(returned: ReturnedText, present: string, earlier: EarlierReturn[]): Landing {
  const { edits, clashes } = catchUp(...news(returned, present, earlier), present);
  const result = applied(present, edits);
  const toResult = mapOf(present, edits);
  const differences = ChangeSet.of(exactDifference(returned.text, result), returned.text.length);
  const [fromReturned, toReturned] = [
    new PositionMap(differences),
    new PositionMap(differences.invertedDesc),
  ];
  const over = (map: PositionMap, span: Span): Span => {
    const [from, to] = [map.map(span.from, 1), map.map(span.to, -1)];
    return from <= to ? { from, to } : { from: to, to: from };
  };
  const words = ({ from, to }: Span): Span => {
    const text = result.slice(from, to);
    return {
      from: to - text.trimStart().length,
      to: Math.max(to - text.trimStart().length, from + text.trimEnd().length),
    };
  };
  let shift = 0;
  const changes = edits.flatMap((edit) => {
    const from = edit.from + shift;
    shift += edit.insert.length - (edit.to - edit.from);
    const place = over(toReturned, { from, to: from + edit.insert.length });
    return credited(edit, present.slice(edit.from, edit.to), place, returned);
  });
  return {
    changes,
    isWithheld:
      !changes.length &&
      earlier.length > 0 &&
      catchUp(...news(returned, present, []), present).edits.length > 0,
    threads: returned.threads.map((thread) => ({ ...thread, ...over(fromReturned, thread) })),
    clashes: clashes.map((clash) => {
      const place = words(over(toResult, clash));
      const author = meeting(returned.credits, over(toReturned, place))[0]?.author ?? returned.author;
      return standIn(
        place,
        author,
        "These words have changed here since the export, so this edit was not made.",
        clash,
      );
    }),
    missed: returned.missed.map((each) =>
      standIn(
        over(fromReturned, each),
        each.author,
        "This edit could not be made safely in the Markdown.",
        each,
      ),
    ),
  };
}
