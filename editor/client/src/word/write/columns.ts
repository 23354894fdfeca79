import { displayWidth } from "../../text/display-width";
import { tokensOf } from "../../text/words";
import { paragraphsIn, type Row, textOf } from "./model";
import { widthOf } from "./rows";
import { CELL_MARGIN } from "./styles";

/** A little more than most letters take, in twips. */
const LETTER = 125;
const LONGEST_WORD = 24;
/** In letters. */
const PICTURE_OR_FORMULA = 20;

const sum = (numbers: number[]) => numbers.reduce((total, each) => total + each, 0);

/** As a browser does it: each column gets room for its longest word, and the rest goes to those with long lines. */
export function columnWidths(rows: Row[], room: number): number[] {
  const least = Array.from({ length: widthOf(rows[0]?.cells ?? []) }, () => 2);
  const most = [...least];
  for (const { cells } of rows) {
    let column = 0;
    for (const { blocks, columns } of cells) {
      const text = textOf(blocks);
      const hasObject = paragraphsIn(blocks).some(({ inlines }) =>
        inlines.some(({ kind }) => kind === "picture" || kind === "maths"),
      );
      const longest = (parts: string[]) =>
        parts.reduce(
          (width, part) => Math.max(width, displayWidth(part)),
          hasObject ? PICTURE_OR_FORMULA : 0,
        ) / columns;
      for (const end = column + columns; column < end; column++) {
        least[column] = Math.max(least[column] ?? 0, Math.min(longest(tokensOf(text)) + 1, LONGEST_WORD));
        most[column] = Math.max(most[column] ?? 0, least[column] ?? 0, longest(text.split("\n")));
      }
    }
  }
  const [narrow = [], wide = []] = [least, most].map((all) =>
    all.map((letters) => letters * LETTER + 2 * CELL_MARGIN),
  );
  if (sum(wide) <= room) return wide.map(Math.floor);
  if (sum(narrow) >= room) return narrow.map((width) => Math.floor((width * room) / sum(narrow)));
  const share = (room - sum(narrow)) / (sum(wide) - sum(narrow));
  return narrow.map((width, column) => Math.floor(width + share * ((wide[column] as number) - width)));
}
