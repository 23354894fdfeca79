import { EditorSelection, type StateCommand } from "@codemirror/state";
import { excerpt, LONGEST_CONTEXT } from "./excerpt";
import { editCommand } from "./formatting";

/** Case means something in these. */
const VERBATIM = /^(?:URL|InlineCode|FencedCode|CodeBlock|HTMLTag|HTMLBlock|Entity|TaskMarker)$/;
const MINOR_WORDS = new Set("a an and as at but by for in nor of on or the to".split(" "));
const WORD = /[\p{L}\p{N}][\p{L}\p{M}\p{N}]*(?:['’]\p{L}+)*/gu;

type Convert = (word: string, atEdge: boolean) => string;

/** Converts the selection word by word, leaving code and addresses alone. */
function changeCase(convert: Convert): StateCommand {
  return editCommand((state) => {
    const { from, to } = state.selection.main;
    const { tree, offset } = excerpt(state, from, to + LONGEST_CONTEXT);
    const text = state.sliceDoc(from, to);
    const isVerbatim = (position: number) => {
      const cursor = tree.cursorAt(position - offset, 1);
      do if (VERBATIM.test(cursor.name)) return true;
      while (cursor.parent());
      return false;
    };
    const words = [...text.matchAll(WORD)];
    const breaksBefore = (index: number) => {
      const [previous, word] = [words[index - 1], words[index]];
      return !previous || !word || /[\n:.!?]/.test(text.slice(previous.index, word.index));
    };
    const changes = state.changes(
      words.flatMap(({ 0: word, index: at }, index) => {
        const insert = convert(word, breaksBefore(index) || breaksBefore(index + 1));
        return insert === word || isVerbatim(from + at)
          ? []
          : { from: from + at, to: from + at + word.length, insert };
      }),
    );
    return { changes, selection: EditorSelection.range(from, changes.mapPos(to, 1)) };
  });
}

export const upperCase = changeCase((word) => word.toUpperCase());
export const lowerCase = changeCase((word) => word.toLowerCase());
export const titleCase = changeCase((word, atEdge) => {
  const lower = word.toLowerCase();
  return MINOR_WORDS.has(lower) && !atEdge ? lower : lower.replace(/^./u, (first) => first.toUpperCase());
});
