import { IDEOGRAPH } from "../../text/words";
import {
  type Block,
  type Content,
  emptyParagraph,
  type Format,
  type Inline,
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

/** White space, other than one space between two words. */
const GAP = /(^[ \t\n]+|[ \t\n]{2,}|[\t\n]| $)/;
const UNSPACED_SIGN = new RegExp(String.raw`[${IDEOGRAPH}\u3001\u3002\uff01-\uff60]`, "v");

/** Chinese and Japanese lines are wrapped between any two characters, where no space belongs. */
function isSpaced(before: Content, gap: string, after: Content): boolean {
  if (before.kind === "break" || after.kind === "break") return false;
  if (gap !== "\n" || before.kind !== "text" || after.kind !== "text") return true;
  return !UNSPACED_SIGN.test(before.text.slice(-1)) || !UNSPACED_SIGN.test(after.text.charAt(0));
}

/** Text that goes on from the last, in the Markdown too, becomes part of it. */
function append(inlines: Inline[], content: Content, format: Format, at: number): void {
  const last = inlines.at(-1);
  if (content.kind !== "text") inlines.push({ ...content, format, at });
  else if (last?.kind === "text" && last.format === format && last.at + last.text.length === at)
    last.text += content.text;
  else inlines.push({ kind: "text", text: content.text, format, at });
}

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

  paragraph({ style, indent, align, direction, isTight, isTitle }: Setting, at: number): Paragraph {
    if (this.open) return this.open;
    this.open = emptyParagraph({ style, indent, align, direction }, at);
    Object.assign(this.open, {
      list: this.item?.list,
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
    if (gap && last && isSpaced(last, gap.text, content))
      append(inlines, { kind: "text", text: " " }, gap.format, gap.at);
    append(inlines, content, setting.format, at);
  }

  text(text: string, setting: Setting, at: number): void {
    let position = at;
    for (const [index, part] of (setting.isPreformatted ? [text] : text.split(GAP)).entries()) {
      if (index % 2) this.gap ??= { text: part, format: setting.format, at: position };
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
