import { undo } from "@codemirror/commands";
import fc from "fast-check";
import { expect, test } from "vitest";
import { markdown } from "../../src/preview/markdown/syntax";
import { createState } from "../../src/state/document";
import { lineEndingsField, withLineEndings } from "../../src/state/line-endings";
import { displayWidth } from "../../src/text/display-width";
import { insertTable } from "../../src/view/markdown/blocks/insert";
import { editCommand } from "../../src/view/markdown/formatting";
import { TABLE_ACTIONS } from "../../src/view/markdown/tables/actions";
import { tableCursor } from "../../src/view/markdown/tables/find";
import {
  breakInCell,
  cellBelow,
  needsEscape,
  nextCell,
  previousCell,
} from "../../src/view/markdown/tables/keys";
import { pastedAsCells } from "../../src/view/markdown/tables/paste";
import { outcome, testCases, unmarked } from "./support";

const run = Object.fromEntries(Object.entries(TABLE_ACTIONS).map(([name, { command }]) => [name, command]));
const HEAD = "| a | b |\n|---|---|\n";
const LOOSE = "| a | b |\n| --- | --- |\n";
const PADDED = "| Name | 値段  |\n| ---- | ----: |\n";

const typing =
  (text) =>
  ({ state, dispatch }) =>
    dispatch(state.update(state.replaceSelection(text), { userEvent: "input.type" }));
const pasting = (text, isSheet) => editCommand((state) => pastedAsCells(state, text, isSheet));
const inTurn =
  (...commands) =>
  ({ state, dispatch }) =>
    commands.every((command) => command({ state, dispatch: (made) => (state = dispatch(made)) }));

testCases({
  tab: [
    nextCell,
    ["| a‸ | b |\n|-|-|", "| a | b‸ |\n|-|-|"],
    ["‸| a | b |\n|-|-|", "| a‸ | b |\n|-|-|"],
    ["| a | b‸ |\n|-|-|\n| c | d |", "| a | b |\n|-|-|\n| c‸ | d |"],
    [`${LOOSE}| c | d‸ |\n\nx`, `${LOOSE}| c | d |\n| ‸ |  |\n\nx`],
    [`${PADDED}| c    |    d‸ |`, `${PADDED}| c    |    d |\n| ‸     |       |`],
    ["|a|b‸|\n|-|-|", "|a|b|\n|-|-|\n|‸||"],
    ["a | b\n--|--\nc | d‸", "a | b\n--|--\nc | d\n| ‸ |  |"],
    [`${LOOSE}| c\\|‸d | e |`, `${LOOSE}| c\\|d | e‸ |`],
    [`${LOOSE}| c‸ |`, `${LOOSE}| c |‸`],
    [`${LOOSE}| c |‸\n| d | e |`, `${LOOSE}| c |\n| d‸ | e |`],
    ["> - | a‸ |\n>   | - |", "> - | a |\n>   | - |\n>   | ‸  |"],
    ["| a | b |\n|-‸|-|\n| c | d |", "| a | b |\n|-|-|\n| c‸ | d |"],
    ["| a‸ | b |", null],
    ["```\n| a‸ | b |\n|-|-|\n```", null],
    [`${HEAD}| ‸c | d |\n| e‸ | f |`, null],
  ],
  "typing, then tab": [
    inTurn(typing("梨"), nextCell),
    [`${PADDED}| ‸     |       |`, `${PADDED}| 梨   | ‸      |`],
    [`${PADDED}| longer‸     |       |`, `${PADDED}| longer梨 | ‸      |`],
    [`${LOOSE}| c‸ |`, `${LOOSE}| c梨 | ‸ |`],
  ],
  "typing, then two tabs": [
    inTurn(typing("x"), nextCell, nextCell),
    [`${LOOSE}| ‸ | d      |\n| e | f |`, `${LOOSE}| x | d      |\n| e‸ | f |`],
  ],
  "pasting cells": [
    pasting('1\t"x\n""y"""\r\n"3"\ta|b\r\n'),
    [`${LOOSE}| ‸c | d |\n| e |\n| f | g |`, `${LOOSE}| 1 | x<br>"y"‸ |\n| "3" | a\\|b |\n| f | g |`],
    [
      "> | a | b |\n> |-|-|\n> | c | ‸ |\n\nz",
      '> | a | b |  |\n> |-|-| --- |\n> | c | 1 | x<br>"y"‸ |\n> |  | "3" | a\\|b |\n\nz',
    ],
    ["| ‸a |\n| - |", '| 1 | x<br>"y"‸ |\n| - | --- |\n| "3" | a\\|b |'],
    [`${LOOSE}| c | d |‸`, null],
  ],
  "pasting a column": [pasting("1\n2", true), [`${LOOSE}| c | ‸ |`, `${LOOSE}| c | 1‸ |\n|  | 2 |`]],
  "pasting rows": [
    pasting("| x | y |\n"),
    [`${LOOSE}| c‸ | d |`, `${LOOSE}| x | y |\n| c‸ | d |`],
    ["> | a‸ |\n> |-|", "> | a‸ |\n> |-|\n> | x | y |"],
  ],
  "pasting code": [pasting("\tx\n\ty"), [`${LOOSE}| c‸ | d |`, null]],
  "shift-tab": [
    previousCell,
    [`${HEAD}| c |‸`, `${HEAD}| c‸ |`],
    [`${HEAD}| c | d‸ |`, `${HEAD}| c‸ | d |`],
    [`${HEAD}| c‸ | d |`, "| a | b‸ |\n|---|---|\n| c | d |"],
    ["| a‸ | b |\n|-|-|", "| a‸ | b |\n|-|-|"],
  ],
  enter: [
    cellBelow,
    ["| a | ‸b |\n|-|-|\n| c | d |", "| a | b |\n|-|-|\n| c | d‸ |"],
    [`${LOOSE}| c | d‸ |`, `${LOOSE}| c | d |\n| ‸ |  |`],
    [`${LOOSE}| ‸ |  |`, `${LOOSE}\n‸`],
    [`${LOOSE}| ‸ |  |\n# T`, `${LOOSE}\n‸\n\n# T`],
    ["> | a |\n> |-|\n> | ‸ |", "> | a |\n> |-|\n>\n> ‸"],
    [`${HEAD}| c | d |‸`, null],
    ["| a | b |\n|---|---|‸", null],
    ["a | b\n--|--\nc | d‸", null],
  ],
  "shift-enter": [breakInCell, [`${HEAD}| c‸ | d |`, `${HEAD}| c<br>‸ | d |`]],
  "row above": [run.rowAbove, [`${HEAD}| c | d‸ |`, `${HEAD}| ‸  |   |\n| c | d |`], ["| a‸ |\n|-|", null]],
  "remove row": [
    run.removeRow,
    [`${HEAD}| c | d‸ |\n| e | f |`, `${HEAD}| e | f‸ |`],
    [`${HEAD}| c | d‸ |\n\nx`, "| a | b‸ |\n|---|---|\n\nx"],
  ],
  "row down": [
    run.rowDown,
    [`${HEAD}| ‸c | d |\n| e |`, `${HEAD}| e |\n| ‸c | d |`],
    [`${HEAD}| ‸c | d |`, null],
  ],
  "row up": [
    run.rowUp,
    [`${HEAD}| c | d |\n| e |‸`, `${HEAD}| e |‸\n| c | d |`],
    [`${HEAD}| ‸c | d |`, null],
  ],
  "column after": [
    run.columnAfter,
    [`${LOOSE}| c‸ | d |\n| e |`, "| a |  | b |\n| --- | --- | --- |\n| c | ‸ | d |\n| e |"],
    [`${PADDED}| c‸    |     d |`, "| Name |     | 値段  |\n| ---- | --- | ----: |\n| c    | ‸    |     d |"],
    ["a‸ | b\n--- | ---\nc | d", "a | ‸ | b\n--- | --- | ---\nc |  | d"],
    ["|a|b‸|\n|--|:-|", "|a|b|‸|\n|--|:-|--|"],
  ],
  "remove column": [
    run.removeColumn,
    [`${HEAD}| c‸ | d |`, "| b |\n|---|\n| d‸ |"],
    ["a‸ | b\n--|--\nc | d", "| b‸ |\n|--|\n| d |"],
    ["a‸ | b | c\n--|--|--\nx | # y | z", "b‸ | c\n--|--\n| # y | z"],
    ["x\n\n| a‸ |\n|-|\n| b |\n\ny", "x\n\n‸\n\ny"],
  ],
  "column forward": [
    run.columnOn,
    [`${PADDED}| c‸    |     d |`, "| 値段  | Name |\n| ----: | ---- |\n|     d | c‸    |"],
    ["| a | b‸ |\n|-|-|", null],
  ],
  centre: [
    run.centre,
    ["| a‸ | b |\n| ----- |-|", "| a‸ | b |\n| :---: |-|"],
    ["| a | b‸ |\n|-|-|", "| a | b‸ |\n|-|:-:|"],
    ["| a‸ |\n|:-:|", "| a‸ |\n|---|"],
  ],
  insert: [
    insertTable,
    ["a‸\n\nb", "a\n\n| ‸    |     |     |\n| --- | --- | --- |\n|     |     |     |\n\nb"],
    ["|a|\n|-|\n\n‸", "|a|\n|-|\n\n|‸|||\n|---|---|---|\n||||"],
    ["- a‸", "- a\n\n  | ‸    |     |     |\n  | --- | --- | --- |\n  |     |     |     |"],
  ],
});

test("tabbing through a table and back changes nothing, however it is spaced", () => {
  const table =
    "| a | b | c |\n|-|-|-|\n| wide        | x   |  y     |\n| short |\nopen | end\n|  | z      | last |";
  const there = outcome(inTurn(...Array(12).fill(nextCell)), table.replace("a", "a‸"));
  expect(there).toBe(table.replace("last", "last‸"));
  expect(outcome(inTurn(...Array(12).fill(previousCell)), there)).toBe(table.replace("a", "a‸"));
});

test("a bar is escaped only where it would push a cell out of its table", () => {
  const escapes = (text) => outcome(({ state }) => needsEscape(state), text) !== null;
  expect([`${HEAD}| c‸ | d |`, "| a‸ |\n|-|"].map(escapes)).toEqual([true, true]);
  const byHand = [
    `${HEAD}| c ‸`,
    `${HEAD}| c | d ‸`,
    `${HEAD}| c ‸|`,
    `${HEAD}| c\\‸ | d |`,
    "| a ‸|\n|-|",
    "a‸",
  ];
  expect(byHand.filter(escapes)).toEqual([]);
});

test("a new row ends as the file's lines do", () => {
  let state = createState("| a |\r\n|-|\r\n", 1).update({ selection: { anchor: 3 } }).state;
  nextCell({ state, dispatch: (transaction) => (state = transaction.state) });
  expect(withLineEndings(state.doc, state.field(lineEndingsField).usual, [])).toBe(
    "| a |\r\n|-|\r\n|  |\r\n",
  );
});

test("wide characters count twice, and an accent or a joined emoji adds nothing", () => {
  expect(["ab", "値段", "e\u0301", "👩‍🔬", "❤️"].map(displayWidth)).toEqual([2, 4, 1, 2, 2]);
});

test("a row far down a long table knows its header, and a column is added to the last row", () => {
  const rows = (cells) => `| ${cells} |\n| - | - |\n`.repeat(1500);
  const [above, below] = [`${HEAD}| x | y |\n\n| one | two |\n|-|-:|\n${rows("c | d")}`, rows("e | f")];
  const state = createState(`${above}| m | n |\n${below}`, 1).update({
    selection: { anchor: above.length + 2 },
  }).state;
  expect(tableCursor(state).table.alignments).toEqual([null, "right"]);
  const lines = outcome(run.columnAfter, `${above}| m‸ | n |\n${below}\nx | y`).split("\n");
  expect([lines[2], lines[4], lines.at(-3), lines.at(-1)]).toEqual([
    "| x | y |",
    "| one |  | two |",
    "| - |  | - |",
    "x | y",
  ]);
  expect(outcome(nextCell, `${HEAD}\n${"| c | d |\n".repeat(500)}| e‸ | f |`)).toBe(null);
});

/** The text of each cell as the preview reads it. */
function gridOf(text) {
  const grid = [];
  markdown.parse(text, {}).forEach((token, index, tokens) => {
    if (token.type === "tr_open") grid.push([]);
    if (/^t[hd]_open/.test(token.type)) grid.at(-1).push(tokens[index + 1].content);
  });
  return grid;
}

const swapped = (list, at) => list.toSpliced(at, 2, list[at + 1], list[at]);
const blankRow = (grid) => grid[0].map(() => "");
const EXPECTED = {
  rowAbove: (grid, row) => grid.toSpliced(row, 0, blankRow(grid)),
  rowBelow: (grid, row) => grid.toSpliced(row + 1, 0, blankRow(grid)),
  rowUp: (grid, row) => swapped(grid, row - 1),
  rowDown: (grid, row) => swapped(grid, row),
  removeRow: (grid, row) => grid.toSpliced(row, 1),
  columnBefore: (grid, _row, column) => grid.map((cells) => cells.toSpliced(column, 0, "")),
  columnAfter: (grid, _row, column) => grid.map((cells) => cells.toSpliced(column + 1, 0, "")),
  columnBack: (grid, _row, column) => grid.map((cells) => swapped(cells, column - 1)),
  columnOn: (grid, _row, column) => grid.map((cells) => swapped(cells, column)),
  removeColumn: (grid, _row, column) => grid.map((cells) => cells.toSpliced(column, 1)),
  left: (grid) => grid,
  centre: (grid) => grid,
  removeTable: () => [],
};

test("each command does to the preview's table what it says, touches nothing else, and is one undo step", () => {
  const cell = fc.constantFrom("a", "", "x\\|y", "値段", "**b** c", "- d", "# e", "> f", "1. g", "-", "שלום");
  const shapes = fc.record({
    columns: fc.integer({ min: 2, max: 4 }),
    rows: fc.array(fc.array(cell, { minLength: 1, maxLength: 3 }), { minLength: 1, maxLength: 4 }),
    space: fc.constantFrom("", " "),
    outer: fc.boolean(),
    margins: fc.constantFrom(["", ""], ["> ", "> "], ["- ", "  "], ["> 1. ", ">    "]),
    row: fc.nat(),
    column: fc.nat(),
    name: fc.constantFrom(...Object.keys(EXPECTED)),
  });
  const property = fc.property(shapes, ({ columns, rows, space, outer, margins, name, ...place }) => {
    const cells = rows.map((rest, index) =>
      Array.from({ length: index ? Math.min(columns, rest.length + 1) : columns }, (_, at) =>
        at ? (rest[at - 1] ?? "") : "w",
      ),
    );
    const row = place.row % cells.length;
    const column = place.column % cells[row].length;
    const marked = cells.with(row, cells[row].with(column, `${cells[row][column]}‸`));
    const lines = marked.toSpliced(1, 0, Array(columns).fill("---")).map((line, index) => {
      const inner = line.join(`${space}|${space}`);
      const end = outer || !unmarked(line.at(-1)) ? `${space}|` : "";
      return margins[Math.min(index, 1)] + (outer ? `|${space}` : "") + inner + end;
    });
    const text = `Before\n\n${lines.join("\n")}\n\nAfter | all`;
    const start = createState(unmarked(text), 1).update({ selection: { anchor: text.indexOf("‸") } }).state;
    const { command, applies } = TABLE_ACTIONS[name];
    let state = start;
    const dispatch = (transaction) => (state = transaction.state);
    const isDone = command({ state, dispatch });
    expect(isDone).toBe(applies?.(tableCursor(start), start) ?? true);
    if (!isDone) return;
    const after = state.doc.toString();
    expect(gridOf(after)).toEqual(EXPECTED[name](gridOf(unmarked(text)), row, column));
    expect(after).toMatch(/^Before\n\n[\s\S]*\n\nAfter \| all$/);
    undo({ state, dispatch });
    expect(state.doc.toString()).toBe(unmarked(text));
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
