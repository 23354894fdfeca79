// New blocks. Each goes on the cursor's line if that is empty, and otherwise after the cursor's block.

import type { StateCommand, Transaction, TransactionSpec } from "@codemirror/state";
import { lastNoteNumber } from "../../../text/note-numbers";
import { editCommand } from "../formatting";
import { continued, isBlank, marginOf } from "../margin";
import { tablesBetween } from "../tables/find";
import { paddingOf } from "../tables/style";
import { blankBetween } from "./apart";
import { blocksIn, isOnEmptyLine, marginBefore, nearest, type Selected, selectedLines } from "./selected";

/** Marks the cursor's place in a block's text. */
const CURSOR = "\0";
export const CONTAINERS = /^(?:Blockquote|ListItem|Footnote|Admonition)$/;

export function blockCommand(edit: (lines: Selected) => TransactionSpec | null): StateCommand {
  return editCommand((state) => {
    const lines = selectedLines(state);
    return lines && edit(lines);
  });
}

/** The transaction, and what the command does after it, as one. */
export function followedBy(first: Transaction, command: StateCommand): TransactionSpec {
  let both: TransactionSpec = { changes: first.changes, selection: first.newSelection };
  command({
    state: first.state,
    dispatch({ changes, newSelection }) {
      both = { changes: first.changes.compose(changes), selection: newSelection };
    },
  });
  return both;
}

/** The cursor goes between `before` and `after`. A blank line parts the block from each line that it may not `touch`. */
export function inserted(lines: Selected, before: string, after = "", touch?: RegExp): TransactionSpec {
  const { state } = lines;
  const block = isOnEmptyLine(lines) ? null : blocksIn(lines, CONTAINERS);
  const line = state.doc.lineAt(block?.to ?? lines.to);
  const own = block ? marginBefore(state, block.from) : marginOf(line.text).replace(/>$/, "> ");
  const margin = continued(own);
  const blankFor = (number: number) => {
    const text = number >= 1 && number <= state.doc.lines ? state.doc.line(number).text : "";
    return isBlank(text) || touch?.test(text) ? [] : [blankBetween(text, margin)];
  };
  const body = `${before}${CURSOR}${after}`
    .split("\n")
    .map((text) => (text ? margin + text : margin.trimEnd()));
  // An empty item takes the block on its own line.
  const isInPlace = !block;
  if (isInPlace) body[0] = own + (body[0] as string).slice(margin.length);
  const above = isInPlace ? (own === margin ? blankFor(line.number - 1) : []) : ["", margin.trimEnd()];
  const text = [...above, ...body, ...blankFor(line.number + 1)].join("\n");
  const from = isInPlace ? line.from : line.to;
  return {
    changes: { from, to: line.to, insert: text.replace(CURSOR, "") },
    selection: { anchor: from + text.indexOf(CURSOR) },
  };
}

/** Three backticks, or three tildes where those are the custom. */
export function fenceFor(lines: Selected): string {
  return nearest(lines, "CodeMark", /^(?:```|~~~)/)?.slice(0, 3) ?? "```";
}

const COLUMNS = 3;
/** How far above the cursor a table is looked for, whose style a new one takes. */
const STYLE_REACH = 10_000;

export const insertTable = blockCommand((lines) => {
  const model = tablesBetween(lines.state, Math.max(0, lines.from - STYLE_REACH), lines.to).at(-1);
  const padding = model ? paddingOf(model) : " ";
  const dashes = !model || /[-:] \|/.test(model.dashes.line.text) ? " --- " : "---";
  const rowOf = (cell: string) => `|${`${cell}|`.repeat(COLUMNS)}`;
  const empty = rowOf(padding.repeat(dashes.length));
  const start = 1 + padding.length;
  return inserted(lines, empty.slice(0, start), `${empty.slice(start)}\n${rowOf(dashes)}\n${empty}`);
});

export const insertCallout = blockCommand((lines) => inserted(lines, "> [!NOTE]\n> "));
export const insertMaths = blockCommand((lines) => inserted(lines, "$$\n", "\n$$"));

export const insertDiagram = blockCommand((lines) => {
  const fence = fenceFor(lines);
  return inserted(lines, `${fence}mermaid\nflowchart LR\n  Start --> End`, `\n${fence}`);
});

export const insertRule = blockCommand((lines) => {
  // Dashes on the first line would open front matter.
  const rule = lines.from === 0 ? "***" : (nearest(lines, "HorizontalRule", /./) ?? "---");
  return inserted(lines, `${rule}\n\n`);
});

/** For an empty line, which takes the note. Its mark goes at the end of the paragraph above. */
export const insertFootnote = blockCommand((lines) => {
  const { state, tree } = lines;
  const mark = `[^${lastNoteNumber(state.doc.toString()) + 1}]`;
  let above = tree.topNode.childBefore(lines.from);
  while (above && !/^(?:Paragraph|Task|Footnote)$/.test(above.name)) above = above.childBefore(lines.from);
  if (!above || above.name === "Footnote") return inserted(lines, `${mark}\n\n${mark}: `);
  const note = state.update(inserted(lines, `${mark}: `));
  const changes = note.changes.compose(note.state.changes({ from: above.to, insert: mark }));
  return { changes, selection: { anchor: note.newSelection.main.head + mark.length } };
});
