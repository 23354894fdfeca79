import type { Text } from "@codemirror/state";

const MAX_LINES = 1000;
const OPENING = /^---[ \t]*$/;
const CLOSING = /^(---|\.\.\.)[ \t]*$/;
const KEY = /^[ \t]*(\{|[^\s#>*|`<[-][^:]*:(\s|$))/;
const BLANK_OR_COMMENT = /^[ \t]*(#|$)/;

/**
 * Where the line after the YAML front matter starts, or 0 if there is none. A first line of `---` is a rule
 * unless a key comes before any other text, and a closing line follows.
 */
export function frontMatterEnd(doc: Text): number {
  if (doc.lines < 2 || !OPENING.test(doc.line(1).text)) return 0;
  let hasKey = false;
  let number = 1;
  for (const line of doc.iterLines(2, Math.min(doc.lines, MAX_LINES) + 1)) {
    number++;
    if (CLOSING.test(line)) return hasKey || number === 2 ? Math.min(doc.line(number).to + 1, doc.length) : 0;
    if (hasKey || BLANK_OR_COMMENT.test(line)) continue;
    if (!KEY.test(line)) return 0;
    hasKey = true;
  }
  return 0;
}
