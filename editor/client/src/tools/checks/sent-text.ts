import { ToolError } from "../../protocol/errors";
import { changedRanges } from "../../text/position-map";
import type { Draft } from "../editing/draft";

/** The arguments of any edit. */
export interface SentText {
  content?: string;
  text?: string;
  replace?: string;
  search?: string;
  note: string | null;
}

export const newTextOf = ({ content, text, replace }: SentText): string => content ?? text ?? replace ?? "";

/** Where a backslash and an n mean themselves: code, maths and a program's strings. */
const VERBATIM = /(`+)[^`]+\1|\$[^$]+\$|"[^"]*"|(?<!\p{L})'[^']*'/gu;
/** A blank line, or a break before a heading, item, quote or row, or between two sentences. */
const ESCAPED_BREAK =
  /\\n(\\n|#{1,6} |[-*+>|] |\d+[.)] )|[.!?。]\\n(\p{Lu}|\p{Lo}|$)|^#{1,6} .*\\n(?![a-z])/u;

/** Some models escape their text twice, which would make a whole section one line. */
export function checkLineBreaks(edit: SentText): void {
  const text = newTextOf(edit);
  if (!text.includes("\\n") || text.includes("\n") || edit.search?.includes("\\n")) return;
  // Code spans can't be told from fences on one line, so a fence's own first break counts too.
  if (!ESCAPED_BREAK.test(text.replace(VERBATIM, " ")) && !/```\w*\\n/.test(text)) return;
  throw new ToolError(
    "INVALID_REQUEST",
    "The text has a backslash and an n where line breaks belong, so nothing was edited. Send real line breaks. If " +
      "you do mean those two characters, put them in a code span.",
  );
}

const PLACEHOLDER_WORDS = new RegExp(
  [
    String.raw`unchanged|\b(remains?|stays?) (the same|as)|same as (before|above|the original)|\bas before\b|\bas is\b|no changes`,
    String.raw`\b(rest|remainder) of\b|\b(remaining|existing|previous|original) (text|content|sections?|paragraphs?|items|code)`,
    String.raw`\b(omitted|truncated|continues)\b`,
    "unverändert|inchangé|sin cambios|invariat[oa]|inalterad[oa]|без изменений|остальн|変更なし|以下同|省略|不变|同上",
  ].join("|"),
  "iu",
);
const ELLIPSIS = /^\W{0,4}(\.{3}|…)\W{0,4}$/;
/**
 * What a placeholder looks like: text in square brackets that is no link, an HTML comment, or a line of its own that
 * is in round brackets or italics, or starts with an ellipsis.
 */
const ASIDE =
  /(?<![\]![])\[[^[\]\n]{1,150}\](?![([\]:])|<!--[^\n]{1,150}?-->|^[ \t>-]*(?:[(（].{1,150}[)）]|([*_])[^*_\n]{1,150}\1|(?:\/\/ |# )?(?:\.{3}|…).{0,150})[ \t]*$/gm;
/** An edit that removes fewer characters than this hasn't replaced anything with a placeholder. */
const MIN_REMOVED_CHARACTERS = 30;

/** A model that tires of repeating text writes "[rest unchanged]", which would take the place of that text. */
export function checkNoPlaceholder(edit: SentText, { start, changes }: Draft): void {
  const text = edit.content ?? edit.replace ?? "";
  const ranges = changedRanges(changes);
  if (ranges.reduce((sum, { fromA, toA }) => sum + toA - fromA, 0) < MIN_REMOVED_CHARACTERS) return;
  for (const { 0: aside, index } of text.matchAll(ASIDE)) {
    const isOwnLine = (text[index - 1] ?? "\n") === "\n" && (text[index + aside.length] ?? "\n") === "\n";
    if (!PLACEHOLDER_WORDS.test(aside) && !(isOwnLine && !aside.startsWith(">") && ELLIPSIS.test(aside)))
      continue;
    if (`\n${start.doc}\n`.includes(isOwnLine ? `\n${aside}\n` : aside)) continue;
    throw new ToolError(
      "INVALID_REQUEST",
      `"${aside.trim()}" would be written in place of the text that it stands for, so nothing was edited. Send all of ` +
        "the text, or change only a part with replace_text. If you do mean those words, add them in a call of their own.",
    );
  }
}
