import { EditorSelection, type EditorState, type StateCommand } from "@codemirror/state";
import { withoutAttributes } from "../../text/dialect/heading-attributes";
import { frontMatterEnd } from "../../text/front-matter";
import { linesBetween } from "../../text/lines";
import type { Span } from "../../text/literal";
import { ancestry, excerpt, LONGEST_CONTEXT } from "./excerpt";
import { editCommand } from "./formatting";

/** Case means something in these. */
const VERBATIM =
  /^(?:URL|LinkLabel|InlineCode|FencedCode|CodeBlock|(?:Maths|Comment)(?:Block)?|HTMLTag|HTMLBlock|Entity|EmojiCode|TaskMarker)$/;
/** The label of a footnote or of an alert, or else a word, which may be like "writer's" or "notes.md". */
const LABEL_OR_WORD = /\[[!^][\w-]+\]|([\p{L}\p{N}][\p{L}\p{M}\p{N}]*(?:['’._][\p{L}\p{M}\p{N}]+)*)/gu;
const MINOR_WORDS = new Set("a an and as at but by for in nor of on or the to".split(" "));
/** As in "NASA", "iPhone" and "vitamin A". */
const OWN_CAPITALS = /.\p{Lu}|^A$/u;

interface Word extends Span {
  text: string;
}

/** Gives the new text of each of a line's selected words. */
type Convert = (words: Word[], state: EditorState) => string[];

/** The selected words of each line, apart from those whose case means something. */
function* selectedWords(state: EditorState): Generator<Word[]> {
  const { to } = state.selection.main;
  const from = Math.max(state.selection.main.from, frontMatterEnd(state.doc));
  const { tree, offset } = excerpt(state, from, to + LONGEST_CONTEXT);
  const isIn = (names: RegExp, position: number) =>
    ancestry(tree.resolveInner(position - offset, 1)).some(({ name }) => names.test(name));
  for (const line of linesBetween(state.doc, from, to)) {
    const start = Math.max(from, line.from);
    // Links lead to a heading's `{#id}`.
    const end = isIn(/Heading/, line.to - 1) ? line.from + withoutAttributes(line.text).length : line.to;
    yield [...state.sliceDoc(start, Math.min(to, end)).matchAll(LABEL_OR_WORD)].flatMap(
      ({ 1: text, index }) =>
        text && !isIn(VERBATIM, start + index)
          ? { text, from: start + index, to: start + index + text.length }
          : [],
    );
  }
}

function changeCase(convert: Convert): StateCommand {
  return editCommand((state) => {
    const { from, to } = state.selection.main;
    const changes = state.changes(
      [...selectedWords(state)].flatMap((words) => {
        const converted = convert(words, state);
        return words.map((word, at) =>
          converted[at] === word.text ? [] : { ...word, insert: converted[at] },
        );
      }),
    );
    return { changes, selection: EditorSelection.range(from, changes.mapPos(to, 1)) };
  });
}

export const upperCase = changeCase((words) => words.map(({ text }) => text.toUpperCase()));
export const lowerCase = changeCase((words) => words.map(({ text }) => text.toLowerCase()));
export const titleCase = changeCase((words, state) => {
  // Among nothing but capitals, a word's own cannot be told from the rest.
  const allCapitals = words.every(({ text }) => text === text.toUpperCase());
  const breaksBefore = (index: number) => {
    const [previous, word] = [words[index - 1], words[index]];
    return !previous || !word || /[:.!?]/.test(state.sliceDoc(previous.to, word.from));
  };
  return words.map(({ text }, index) => {
    if (!allCapitals && OWN_CAPITALS.test(text)) return text;
    const lower = text.toLowerCase();
    const staysSmall = MINOR_WORDS.has(lower) && !breaksBefore(index) && !breaksBefore(index + 1);
    return staysSmall ? lower : lower.replace(/^./u, (first) => first.toUpperCase());
  });
});
