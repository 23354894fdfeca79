// The table commands by name, for the Format menu and for the Page view's buttons.
import type { EditorState, StateCommand } from "@codemirror/state";
import * as commands from "./commands";
import { isInBody } from "./edit";
import { type Alignment, rowBeside, type TableCursor } from "./find";

export interface TableAction {
  title: string;
  group: string;
  command: StateCommand;
  applies?(cursor: TableCursor, state: EditorState): boolean;
  isOn?(cursor: TableCursor): boolean;
}

const align = (title: string, alignment: Alignment): TableAction => ({
  title,
  group: "alignment",
  command: commands.alignColumn(alignment),
  isOn: ({ table, column }) => table.alignments[column] === alignment,
});

export const TABLE_ACTIONS = {
  rowAbove: { title: "Add a row above", group: "rows", command: commands.addRow(-1), applies: isInBody },
  rowBelow: { title: "Add a row below", group: "rows", command: commands.addRow(1) },
  rowUp: {
    title: "Move the row up",
    group: "rows",
    command: commands.moveRow(-1),
    applies: ({ table, row }) => row.line.number > table.dashes.line.number + 1,
  },
  rowDown: {
    title: "Move the row down",
    group: "rows",
    command: commands.moveRow(1),
    applies: (cursor, state) => isInBody(cursor) && rowBeside(state, cursor.table, cursor.row, 1) !== null,
  },
  removeRow: { title: "Remove the row", group: "rows", command: commands.removeRow, applies: isInBody },
  columnBefore: { title: "Add a column before", group: "columns", command: commands.addColumn(-1) },
  columnAfter: { title: "Add a column after", group: "columns", command: commands.addColumn(1) },
  columnBack: {
    title: "Move the column back",
    group: "columns",
    command: commands.moveColumn(-1),
    applies: ({ column }) => column > 0,
  },
  columnOn: {
    title: "Move the column forward",
    group: "columns",
    command: commands.moveColumn(1),
    applies: ({ table, column }) => column < table.alignments.length - 1,
  },
  removeColumn: { title: "Remove the column", group: "columns", command: commands.removeColumn },
  left: align("Align left", "left"),
  centre: align("Align centre", "center"),
  right: align("Align right", "right"),
  removeTable: { title: "Remove the table", group: "table", command: commands.removeTable },
} satisfies Record<string, TableAction>;
