// Quotes and code blocks, which go around whole blocks.
import type { ChangeSpec, EditorState } from "@codemirror/state";
import type { SyntaxNode } from "@lezer/common";
import { linesBetween } from "../../../text/lines";
import type { Span } from "../../../text/literal";
import { ancestry } from "../excerpt";
import { continued, isBlank } from "../margin";
import { keptApart } from "./apart";
import { blockCommand, CONTAINERS, fenceFor, inserted } from "./insert";
import { around, blocksIn, isOnEmptyLine, marginBefore, type Selected } from "./selected";

function unquoted({ state, tree }: Selected, quote: SyntaxNode): ChangeSpec[] {
  const depth = ancestry(quote.parent).filter(({ name }) => name === "Blockquote").length;
  const marks: Span[] = [];
  tree.iterate({
    from: quote.from,
    to: quote.to,
    enter: ({ name, from, to }) => void (name === "QuoteMark" && marks.push({ from, to })),
  });
  return [...Map.groupBy(marks, ({ from }) => state.doc.lineAt(from).number).values()].map((inLine) => {
    // The marks of outer quotes on its first line lie before it.
    const mark = inLine.find(({ from }) => from === quote.from) ?? inLine[depth];
    return mark
      ? { from: mark.from, to: mark.to + Number(state.sliceDoc(mark.to, mark.to + 1) === " ") }
      : [];
  });
}

export const toggleQuote = blockCommand((lines) => {
  const { state } = lines;
  const quote = around(lines, /^Blockquote$/);
  if (quote) return keptApart(state, unquoted(lines, quote), [quote]);
  if (isOnEmptyLine(lines)) return inserted(lines, "> ");
  const blocks = blocksIn(lines, /^Document$/);
  if (!blocks) return null;
  const changes = Array.from(linesBetween(state.doc, blocks.from, blocks.to), ({ from, length }) => ({
    from,
    insert: length ? "> " : ">",
  }));
  return keptApart(state, changes, [blocks]);
});

function unfenced({ doc }: EditorState, fence: SyntaxNode): ChangeSpec[] {
  const [first, last] = [doc.lineAt(fence.from), doc.lineAt(fence.to)];
  const isClosed = fence.getChildren("CodeMark").length > 1;
  if (last.number - first.number <= Number(isClosed)) return [{ from: fence.from, to: fence.to }];
  const second = doc.line(first.number + 1);
  const margin = Math.min(fence.from - first.from, second.text.search(/[^\s>]|$/));
  return [
    { from: fence.from, to: second.from + margin },
    isClosed ? { from: last.from - 1, to: last.to } : [],
  ];
}

export const toggleCodeBlock = blockCommand((lines) => {
  const { state } = lines;
  const code = around(lines, /^FencedCode$/);
  if (code) return keptApart(state, unfenced(state, code), [code]);
  let fence = fenceFor(lines);
  if (isOnEmptyLine(lines)) return inserted(lines, `${fence}\n`, `\n${fence}`);
  const blocks = blocksIn(lines, CONTAINERS);
  if (!blocks) return null;
  const { from, to } = blocks;
  const text = state.sliceDoc(from, to);
  while (text.includes(fence)) fence += fence[0];
  const margin = continued(marginBefore(state, from));
  // A paragraph's later lines may leave out the margin, but those of code may not.
  const margins = [...linesBetween(state.doc, state.doc.lineAt(from).to + 1, to)]
    .filter((line) => !isBlank(line.text) && !line.text.startsWith(margin.trimEnd() || margin))
    .map((line) => ({ from: line.from, to: line.from + line.text.search(/[^\s>]/), insert: margin }));
  const opening = state.changes([{ from, insert: `${fence}\n${margin}` }, margins]);
  const closing = { from: to, insert: `\n${margin}${fence}` };
  return { changes: [opening, closing], selection: state.selection.map(opening, 1) };
});
