import type { EditorState } from "@codemirror/state";
import type { Replacement } from "../../../text/difference";
import { ParsedMarkdown } from "../../../text/parsed-markdown";
import { contextOf, SHOWS_NESTING } from "../passage";
import type { Wording } from "../quote";

const LINE_START = /^((?:[ \t]*> ?)*)([ \t]*(?:(?:[-+*]|\d+[.)]) +)?)/;
const OWN_START = /^(?:[\s#]|[-+*] |\d+[.)] )/;

/** Lines that are added in the middle of a block quote or list item stay in it, if the edit shows no marks of its own. */
export function keptInItsBlock(
  state: EditorState,
  { search, replace }: Wording,
  change: Replacement,
): Replacement {
  if (!replace.includes("\n") || SHOWS_NESTING.test(search) || /^[ \t]*>/m.test(replace)) return change;
  const [, quotes = "", item = ""] = LINE_START.exec(state.doc.lineAt(change.from).text) ?? [];
  const { text, origin } = contextOf(state, change);
  const [from, to] = [change.from - origin, change.to - origin];
  const paragraph = new ParsedMarkdown(text).paragraphs().find((each) => each.from <= from && to <= each.to);
  // At its end, the new lines may as well be meant to follow it.
  const goesOn =
    paragraph &&
    (to < paragraph.to || (quotes && /^\n[ \t]*>/.test(state.sliceDoc(change.to, change.to + 20))));
  if (!goesOn) return change;
  const insert = change.insert.replace(/\n(?![ \t]*>)(?=(\n|.*))/g, (_, line: string) =>
    line === "\n"
      ? `\n${quotes.trimEnd()}`
      : `\n${quotes}${OWN_START.test(line) ? "" : " ".repeat(item.length)}`,
  );
  return { ...change, insert };
}
