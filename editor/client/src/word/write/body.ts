// Paragraphs, tables and footnotes, as XML. Properties are in the schema's order, which Word insists on.
import { languageBookmark } from "../marks";
import { columnWidths } from "./columns";
import type { Place } from "./file";
import { inlinesXml } from "./inlines";
import {
  type Block,
  type Cell,
  emptyParagraph,
  isCounted,
  type Note,
  type Paragraph,
  PLAIN,
  type Revision,
  type Row,
  type Table,
  textOf,
} from "./model";
import { HANGING, indentOfLevel } from "./numbering";
import { widthOf } from "./rows";
import { readsFromRight, run, textRuns } from "./runs";
import { barOnTheRight, CELL_MARGIN, indentOfStyle } from "./styles";
import { around, element, property } from "./xml";

/** What goes at the very start of some blocks. */
export interface Opening {
  xml: string;
  onNewPage?: boolean;
}

const SPACE_AFTER_TABLE = 200;
const LEAST_ROOM = 360;

export function blocksXml(blocks: Block[], place: Place, opening?: Opening): string {
  return withTablesApart(blocks)
    .map((block, index, all) => {
      const own = index ? undefined : opening;
      if (block.kind === "table") return tableXml(block, place, own);
      return paragraphXml(block, place, own, all[index - 1], all[index + 1]);
    })
    .join("");
}

/** Word joins tables that touch, and nothing can end with one. */
function withTablesApart(blocks: Block[]): Block[] {
  const revisionOf = (block?: Block) =>
    block?.kind === "table" && block.rows.every(({ revision }) => revision)
      ? block.rows[0]?.revision
      : undefined;
  return blocks.flatMap((block, index) => {
    const next = blocks[index + 1];
    if (block.kind !== "table" || next?.kind === "paragraph") return block;
    const revision = next && (revisionOf(block) ?? revisionOf(next));
    return [block, { ...emptyParagraph({ style: "TableText", indent: 0 }, 0), revision }];
  });
}

function isRightToLeft({ look, inlines }: Paragraph, place: Place): boolean {
  if (look.direction) return look.direction === "rtl";
  const first = inlines.find((each) => each.kind === "text" && !each.format.code && /\p{L}/u.test(each.text));
  return first?.kind === "text" ? readsFromRight(first.text) : !!place.fromRight;
}

function paragraphXml(
  paragraph: Paragraph,
  place: Place,
  opening?: Opening,
  last?: Block,
  next?: Block,
): string {
  const { look, list, inlines, revision, isTight } = paragraph;
  const { file, room } = place;
  const fromRight = isRightToLeft(paragraph, place);
  const isUsualIndent = look.indent === (list ? indentOfLevel(list.level) : indentOfStyle(look.style));
  const isInList = look.style === "ListParagraph";
  const nextList = next?.kind === "paragraph" ? next.list : undefined;
  const startsOtherList =
    list?.level === 0 &&
    nextList?.level === 0 &&
    list !== nextList &&
    (isCounted(list) || isCounted(nextList));
  const staysClose = paragraph.isTitle
    ? next?.kind === "paragraph" && next.look.style === look.style
    : !isInList && isTight && next?.kind === "paragraph" && next.isTight;
  const space = {
    "w:before": last?.kind === "table" && !look.style.startsWith("Heading") ? SPACE_AFTER_TABLE : undefined,
    "w:after": staysClose ? 0 : undefined,
  };
  // In a paragraph that reads from the right, Word's "left" is the right.
  const align = (fromRight && { left: "right", right: "left" }[look.align ?? ""]) || look.align;
  const properties =
    property("pStyle", look.style) +
    (paragraph.isTitle ? "<w:keepNext/>" : "") +
    (opening?.onNewPage ? "<w:pageBreakBefore/>" : "") +
    (list
      ? around("w:numPr", property("ilvl", list.level) + property("numId", file.numbering.idOf(list)))
      : "") +
    (fromRight ? `${barOnTheRight(look.style)}<w:bidi/>` : "") +
    (space["w:before"] || staysClose ? element("w:spacing", space) : "") +
    (isUsualIndent ? "" : element("w:ind", { "w:left": look.indent, "w:hanging": list && HANGING })) +
    (isInList && (!isTight || startsOtherList) ? property("contextualSpacing", 0) : "") +
    property("jc", align) +
    (revision ? around("w:rPr", file.revision(revision)) : "");
  const inner = look.indent
    ? { ...place, room: { ...room, width: Math.max(LEAST_ROOM, room.width - look.indent) } }
    : place;
  const [content, bookmark] = [inlinesXml(inlines, inner, fromRight), file.links.bookmarkOf(paragraph)];
  const language = paragraph.language && languageBookmark(paragraph.language, file.nextId());
  return `<w:p><w:pPr>${properties}</w:pPr>${opening?.xml ?? ""}${language ? file.bookmark(language) : ""}${bookmark ? file.bookmark(bookmark, content) : content}</w:p>`;
}

function tableXml(table: Table, place: Place, opening?: Opening): string {
  const { rows, indent, direction } = table;
  const widths = columnWidths(rows, Math.max(LEAST_ROOM, place.room.width - indent));
  const widthAt = (from: number, count: number) =>
    widths.slice(from, from + count).reduce((sum, width) => sum + width, 0);
  const length = (name: string, twips: number) => element(`w:${name}`, { "w:w": twips, "w:type": "dxa" });
  const cellXml = ({ blocks, columns, merge }: Cell, column: number, own?: Opening) => {
    const width = widthAt(column, columns);
    const properties =
      length("tcW", width) +
      property("gridSpan", columns > 1 ? columns : undefined) +
      property("vMerge", merge);
    const room = { ...place.room, width: Math.max(LEAST_ROOM, width - 2 * CELL_MARGIN) };
    return around(
      "w:tc",
      around("w:tcPr", properties) + blocksXml(blocks, { ...place, room, fromRight }, own),
    );
  };
  const rowXml = ({ cells, isHeader, revision }: Row, index: number) => {
    const properties =
      (isHeader ? "<w:cantSplit/><w:tblHeader/>" : "") + (revision ? place.file.revision(revision) : "");
    const content = cells.map((cell, at) =>
      cellXml(cell, widthOf(cells.slice(0, at)), index || at ? undefined : opening),
    );
    return around("w:tr", around("w:trPr", properties) + content.join(""));
  };
  const hasHeader = rows[0]?.isHeader;
  const fromRight = direction
    ? direction === "rtl"
    : readsFromRight(textOf([{ ...table, rows: rows.slice(0, 1) }]));
  const properties =
    property("tblStyle", "Table") +
    (fromRight ? "<w:bidiVisual/>" : "") +
    length("tblW", widthAt(0, widths.length)) +
    (indent ? length("tblInd", indent) : "") +
    element("w:tblLook", {
      "w:val": hasHeader ? "0620" : "0600",
      "w:firstRow": Number(hasHeader),
      "w:noHBand": 1,
      "w:noVBand": 1,
    });
  const grid = widths.map((width) => element("w:gridCol", { "w:w": width })).join("");
  return around(
    "w:tbl",
    around("w:tblPr", properties) + around("w:tblGrid", grid) + rows.map(rowXml).join(""),
  );
}

/** Gives its number. */
export function addFootnote(note: Note, revision: Revision | undefined, place: Place): number {
  const { file } = place;
  const number = file.footnotes.push("");
  for (const each of [note, note.former ?? note]) file.noteNumbers.set(each, number);
  const label =
    run("<w:footnoteRef/>", { format: PLAIN, style: "FootnoteReference" }) +
    textRuns(" ", { format: PLAIN, revision });
  const blocks =
    note.blocks[0]?.kind === "paragraph"
      ? note.blocks
      : [emptyParagraph({ style: "FootnoteText", indent: 0 }, 0), ...note.blocks];
  const content = blocksXml(
    blocks,
    { ...place, story: "notes" },
    { xml: revision ? file.revision(revision, label) : label },
  );
  file.footnotes[number - 1] = element("w:footnote", { "w:id": number }, content);
  return number;
}
