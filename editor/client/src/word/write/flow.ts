import { IDEOGRAPH } from "../../text/words";
import {
  type Block,
  type Content,
  DEEPEST_LEVEL,
  emptyParagraph,
  type Format,
  type List,
  type Look,
  type Paragraph,
} from "./model";

/** What an element passes on to all that it holds. */
export interface Setting extends Look {
  format: Format;
  /** How many lists it is in. */
  depth: number;
  isTight?: boolean;
  isTitle?: boolean;
  isPreformatted?: boolean;
  isInNote?: boolean;
}

const BREAK_BETWEEN_IDEOGRAPHS = new RegExp(String.raw`[${IDEOGRAPH}\u3001\u3002\uff01-\uff60]`, "v");

/** Lays content out in paragraphs, with white space as a browser treats it. */
export class Flow {
  private readonly blocks: Block[] = [];
  private open: Paragraph | null = null;
  /** White space that is written only if something follows it in the paragraph. */
  private gap: { text: string; format: Format; at: number } | null = null;
  private item: { list: List; setting: Setting; at: number } | null = null;
  private anchors: string[] = [];

  anchor(id: string): void {
    (this.open?.anchors ?? this.anchors).push(id);
  }

  /** The next paragraph gets the item's mark. */
  startItem(list: List, setting: Setting, at: number): void {
    this.endItem();
    this.item = { list, setting, at };
  }

  /** An item that has had no paragraph still shows its mark. */
  endItem(): void {
    if (this.item) this.paragraph(this.item.setting, this.item.at);
    this.endParagraph();
  }

  paragraph({ style, indent, align, direction, isTight, isTitle, depth }: Setting, at: number): Paragraph {
    if (this.open) return this.open;
    this.open = emptyParagraph({ style, indent, align, direction }, at);
    const further = depth
      ? { marks: "further", start: 1, level: Math.min(depth - 1, DEEPEST_LEVEL) }
      : undefined;
    Object.assign(this.open, {
      list: this.item?.list ?? further,
      isTight,
      isTitle,
      anchors: this.anchors.splice(0),
    });
    this.item = null;
    this.blocks.push(this.open);
    return this.open;
  }

  endParagraph(): void {
    this.open = this.gap = null;
  }

  add(content: Content, setting: Setting, at: number): void {
    const { inlines } = this.paragraph(setting, at);
    const [gap, last] = [this.gap, inlines.at(-1)];
    this.gap = null;
    if (gap && last && last.kind !== "break" && content.kind !== "break") {
      // Chinese and Japanese lines are wrapped between any two characters.
      const ends = [
        last.kind === "text" ? last.text.slice(-1) : "",
        content.kind === "text" ? content.text[0] : "",
      ];
      const isWrap = gap.text === "\n" && ends.every((end = "") => BREAK_BETWEEN_IDEOGRAPHS.test(end));
      if (!isWrap) inlines.push({ kind: "text", text: " ", format: gap.format, at: gap.at });
    }
    inlines.push({ ...content, format: setting.format, at });
  }

  text(text: string, setting: Setting, at: number): void {
    let position = at;
    for (const part of text.split(
      setting.isPreformatted ? /(\n)/ : /(^[ \t\n]+|[ \t\n]+$|[ \t\n]{2,}|[\t\n])/,
    )) {
      if (setting.isPreformatted && part === "\n") this.add({ kind: "break" }, setting, position);
      else if (!setting.isPreformatted && /^[ \t\n]/.test(part))
        this.gap ??= { text: part, format: setting.format, at: position };
      else if (part) this.add({ kind: "text", text: part }, setting, position);
      position += part.length;
    }
  }

  addTable(table: Block): void {
    this.endItem();
    this.blocks.push(table);
  }

  finish(): Block[] {
    this.endItem();
    return this.blocks;
  }
}
