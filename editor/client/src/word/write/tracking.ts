// Tracked changes come from comparing the document as Word would show it before and after them. A change of the
// Markdown can reach far from its own characters, as when a fence opens, and this way none is a special case.
import type { ChangedRange } from "../../text/position-map";
import { tokensOf } from "../../text/words";
import type { Authors } from "./authors";
import { blockKey, contentKey, formatKey, rowKey, rowShapeKey, shapeKey } from "./keys";
import {
  type Block,
  type Inline,
  isCounted,
  type List,
  type Paragraph,
  PLAIN,
  type Revision,
  type Row,
  textOf,
} from "./model";
import { differing, type Pair, paired, type Traits } from "./pairing";
import { grouped } from "./splits";

type Kind = Revision["kind"];

const BLOCKS: Traits<Block> = { key: blockKey, shape: shapeKey, text: (block) => textOf([block]) };
const ROWS: Traits<Row> = {
  key: rowKey,
  shape: rowShapeKey,
  text: ({ cells }) => textOf(cells.flatMap(({ blocks }) => blocks)),
};

function wordsIn(inlines: Inline[]): Inline[] {
  return inlines.flatMap((inline): Inline | Inline[] => {
    if (inline.kind !== "text") return inline;
    let end = inline.at;
    return tokensOf(inline.text).map((text) => {
      end += text.length;
      return { ...inline, text, at: end - text.length };
    });
  });
}

function wordsAcross(paragraphs: Paragraph[]): Inline[] {
  return paragraphs.flatMap(({ inlines, at }, index): Inline[] =>
    index ? [{ kind: "paragraph-mark", format: PLAIN, at: at - 1 }, ...wordsIn(inlines)] : wordsIn(inlines),
  );
}

/** Changes with only a space between them read better as one. */
function joined(ranges: ChangedRange[], before: Inline[]): ChangedRange[] {
  const all: ChangedRange[] = [];
  for (const range of ranges) {
    const last = all.at(-1);
    const between = last && range.fromA - last.toA === 1 && before[last.toA];
    if (between && contentKey(between) === " ") Object.assign(last, { toA: range.toA, toB: range.toB });
    else all.push({ ...range });
  }
  return all;
}

/** One document that holds both versions. */
export function tracked(before: Block[], after: Block[], authors: Authors): Block[] {
  return new Tracker(authors).blocks(before, after);
}

class Tracker {
  /** What each list has become. Items of one that was split or joined would be misnumbered if they stayed. */
  private readonly lists = new Map<List, List>();
  private readonly takenLists = new Set<List>();

  constructor(private readonly authors: Authors) {}

  blocks(before: Block[], after: Block[]): Block[] {
    const pairs = paired(before, after, BLOCKS).flatMap(([old, now]): Pair<Block>[] =>
      old && now && !this.keepsList(old, now)
        ? [
            [old, null],
            [null, now],
          ]
        : [[old, now] as Pair<Block>],
    );
    return grouped(pairs).flatMap((group) => {
      const [[old], [now]] = [group.before, group.after];
      if (!old || !now) return old ? this.whole(old, "del") : this.whole(now as Block, "ins");
      if (old.kind === "table" && now.kind === "table")
        return { ...now, rows: this.rows(old.rows, now.rows) };
      return this.paragraphs(group.before as Paragraph[], group.after as Paragraph[]);
    });
  }

  private keepsList(before: Block, after: Block): boolean {
    const [old, now] = [before, after].map((block) => block.kind === "paragraph" && block.list);
    if (!old || !now || !isCounted(old)) return true;
    if (!this.lists.has(old) && !this.takenLists.has(now)) {
      this.lists.set(old, now);
      this.takenLists.add(now);
    }
    return this.lists.get(old) === now;
  }

  private rows(before: Row[], after: Row[]): Row[] {
    return paired(before, after, ROWS).map(([old, now]) => {
      if (!old || !now) return old ? this.wholeRow(old, "del") : this.wholeRow(now as Row, "ins");
      const cells = now.cells.map((cell, at) => ({
        ...cell,
        blocks: this.blocks(old.cells[at]?.blocks ?? [], cell.blocks),
      }));
      return { ...now, cells };
    });
  }

  private paragraphs(before: Paragraph[], after: Paragraph[]): Paragraph[] {
    const first = {
      ...(after[0] as Paragraph),
      anchors: [...after, ...before].flatMap(({ anchors }) => anchors),
    };
    const isSame = before.map(blockKey).join("\0¶") === after.map(blockKey).join("\0¶");
    if (isSame && after.length === 1 && !first.inlines.some(({ kind }) => kind === "note")) return [first];
    const all: Paragraph[] = [{ ...first, inlines: [] }];
    for (const inline of this.inlines(wordsAcross(before), wordsAcross(after))) {
      const last = all.at(-1) as Paragraph;
      if (inline.kind !== "paragraph-mark") last.inlines.push(inline);
      else {
        last.revision = inline.revision;
        all.push({ ...first, inlines: [], anchors: [] });
      }
    }
    return all;
  }

  private inlines(before: Inline[], after: Inline[]): Inline[] {
    const keysOf = (words: Inline[]) => words.map((word) => formatKey(word.format) + contentKey(word));
    const ranges = joined(differing(keysOf(before), keysOf(after)), before);
    const end = { fromA: before.length, toA: before.length, fromB: after.length, toB: after.length };
    return [...ranges, end].flatMap(({ fromA, toA, fromB, toB }, index) => {
      const same = after.slice(ranges[index - 1]?.toB ?? 0, fromB);
      return [
        ...same.map((word, at) => this.kept(before[fromA - same.length + at] as Inline, word)),
        ...before.slice(fromA, toA).map((word) => this.marked(word, "del")),
        ...after.slice(fromB, toB).map((word) => this.marked(word, "ins")),
      ];
    });
  }

  private kept(before: Inline, after: Inline): Inline {
    if (before.kind === "note" && after.kind === "note")
      Object.assign(after.note, {
        former: before.note,
        blocks: this.blocks(before.note.blocks, after.note.blocks),
      });
    return after;
  }

  private marked(inline: Inline, kind: Kind): Inline {
    if (inline.kind === "note")
      inline.note.blocks = inline.note.blocks.map((block) => this.whole(block, kind));
    return { ...inline, revision: this.authors.revisionAt(kind, inline.at) };
  }

  private whole(block: Block, kind: Kind): Block {
    if (block.kind === "table") return { ...block, rows: block.rows.map((row) => this.wholeRow(row, kind)) };
    const inlines = wordsIn(block.inlines).map((word) => this.marked(word, kind));
    const revision = inlines.at(-1)?.revision ?? this.authors.revisionAt(kind, block.at);
    return { ...block, inlines, revision, list: block.list && (this.lists.get(block.list) ?? block.list) };
  }

  private wholeRow(row: Row, kind: Kind): Row {
    const cells = row.cells.map((cell) => ({
      ...cell,
      blocks: cell.blocks.map((block) => this.whole(block, kind)),
    }));
    return { ...row, cells, revision: this.authors.revisionAt(kind, row.at) };
  }
}
