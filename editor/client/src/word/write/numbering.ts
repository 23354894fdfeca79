import { isCounted, LIST_INDENT, type List } from "./model";
import { around, element, property, xmlFile } from "./xml";

export const HANGING = 360;
const BULLETS = ["•", "◦", "▪"];
/** A task's box is part of its text, where it can be ticked. With no bullet at all, pandoc would see no item. */
const UNSEEN_BULLET = "\u200b";
const LEVELS = [0, 1, 2, 3, 4, 5, 6, 7, 8];

export const indentOfLevel = (level: number) => LIST_INDENT * (level + 1);

function levelOf(list: List, level: number): string {
  const { marks, start } = list;
  const bullet = marks === "task" ? UNSEEN_BULLET : BULLETS[level % BULLETS.length];
  return element(
    "w:lvl",
    { "w:ilvl": level },
    property("start", start) +
      property("numFmt", isCounted(list) ? marks : "bullet") +
      property("suff", marks === "task" ? "nothing" : undefined) +
      property("lvlText", isCounted(list) ? `%${level + 1}.` : bullet) +
      property("lvlJc", "left") +
      around("w:pPr", element("w:ind", { "w:left": indentOfLevel(level), "w:hanging": HANGING })),
  );
}

/** Each numbered list has a definition of its own, since lists that share one share their count. */
export class Numbering {
  private readonly lists = new Map<List | string, { id: number; list: List }>();

  idOf(list: List): number {
    const key = isCounted(list) ? list : list.marks;
    const id = this.lists.get(key)?.id ?? this.lists.size + 1;
    this.lists.set(key, { id, list });
    return id;
  }

  file(): string {
    const all = [...this.lists.values()];
    const definitions = all.map(({ id, list }) => {
      const levels = LEVELS.map((level) =>
        levelOf(level === list.level ? list : { ...list, start: 1 }, level),
      );
      return element(
        "w:abstractNum",
        { "w:abstractNumId": id },
        property("multiLevelType", "hybridMultilevel") + levels.join(""),
      );
    });
    const uses = all.map(({ id }) => element("w:num", { "w:numId": id }, property("abstractNumId", id)));
    return xmlFile("w:numbering", definitions.join("") + uses.join(""));
  }
}
