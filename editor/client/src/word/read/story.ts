// Reads the paragraphs and tables of the body, of a note or of a comment.
import { type Block, type Cell, PLAIN, type Table, type Tracking, UNTRACKED } from "./model";
import { inside, Runs, type Source } from "./runs";
import { attribute, child, type Element, NOTHING, numberOf, valueIn } from "./xml";

const WIDEST_CELL = 63;
/** What belongs in a paragraph, and may be found between two. */
const STRAY = /^(?:w:r$|m:oMath|w:bookmark|w:commentRange)/;

export class Story {
  private readonly blocks: Block[] = [];
  private readonly runs: Runs;

  constructor(private readonly source: Source) {
    this.runs = new Runs(source);
  }

  add(element: Element, tracking = UNTRACKED, into = this.blocks): void {
    const { findings } = this.source;
    if (element.name === "w:p") this.addParagraph(element, tracking, into);
    else if (element.name === "w:tbl") into.push(this.table(element, tracking));
    else if (element.name === "w:altChunk") findings.lose("insertedFiles");
    else if (STRAY.test(element.name)) this.runs.add(element, { formats: PLAIN, tracking });
    else for (const each of inside(element)) this.add(each, findings.tracking([element], tracking), into);
  }

  /** All of its blocks, once it has been given all of its elements. */
  finish(): Block[] {
    if (this.runs.hasPieces) this.addParagraph(NOTHING, UNTRACKED, this.blocks);
    return this.blocks;
  }

  private addParagraph(element: Element, tracking: Tracking, into: Block[]): void {
    const { styles, findings } = this.source;
    const properties = child(element, "w:pPr");
    findings.count();
    const layout = styles.layout(properties);
    const { pieces, textBoxes } = this.runs.ofParagraph(element, tracking, layout.isTypewritten);
    into.push({
      kind: "paragraph",
      layout,
      former: findings.former(properties, (was) => styles.layout(was)),
      pieces,
      tracking: findings.tracking(child(properties, "w:rPr").children, tracking),
    });
    for (const [box, around] of textBoxes) this.add(box, around, into);
  }

  private table(element: Element, around: Tracking): Table {
    const { findings } = this.source;
    const rows = this.within(element, "w:tr", (row) => {
      const properties = child(row, "w:trPr");
      const tracking = findings.tracking(properties.children, around);
      const skipped = Math.min(numberOf(valueIn(properties, "w:gridBefore")) ?? 0, WIDEST_CELL);
      const cells = this.within(row, "w:tc", (cell) => this.cell(cell, tracking));
      return {
        cells: skipped > 0 ? [{ blocks: [], columns: skipped, tracking }, ...cells] : cells,
        tracking,
      };
    });
    const indent = numberOf(attribute(child(child(element, "w:tblPr"), "w:tblInd"), "w")) ?? 0;
    return { kind: "table", rows, indent };
  }

  /** Reads the rows of a table or the cells of a row, and the places between them. */
  private within<Part>(parent: Element, name: string, read: (element: Element) => Part): Part[] {
    return inside(parent).flatMap((each) => {
      if (each.name === name) return [read(each)];
      if (!each.children.length) this.add(each);
      return this.within(each, name, read);
    });
  }

  private cell(element: Element, around: Tracking): Cell {
    const { findings } = this.source;
    const properties = child(element, "w:tcPr");
    const tracking = findings.tracking(properties.children, around);
    const columns = Math.max(1, Math.min(numberOf(valueIn(properties, "w:gridSpan")) ?? 1, WIDEST_CELL));
    if (columns > 1 || valueIn(properties, "w:vMerge") === "restart") findings.lose("mergedCells");
    const blocks: Block[] = [];
    findings.count(columns);
    for (const each of element.children) this.add(each, tracking, blocks);
    if (blocks.some(({ kind }) => kind === "table")) findings.lose("nestedTables");
    return { blocks, columns, tracking };
  }
}
