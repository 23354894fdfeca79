// Word has no lists, only paragraphs that name a numbering and a level in it.
import type { Layout } from "./model";
import { attribute, child, childrenNamed, type Element, NOTHING, numberOf, valueIn } from "./xml";

type Place = NonNullable<Layout["list"]>;

export interface Level {
  /** With `none`, the paragraph continues an item. */
  kind: "bullet" | "number" | "none";
  /** What stands before the text, with `%1` for the first level's number. */
  marker: string;
  /** Its numbers are letters, Roman numerals or the like, or have words around them. */
  isUnusual: boolean;
  start: number;
  /** Numberings of one definition count together, unless one says that it starts again. */
  definition: string;
  startsAgain: boolean;
  indent?: number;
  style?: string;
}

export function indentIn(properties: Element): number | undefined {
  const indent = child(properties, "w:ind");
  return numberOf(attribute(indent, "left") ?? attribute(indent, "start"));
}

const levelIn = (parent: Element, name: string, level: number) =>
  childrenNamed(parent, name).find((each) => numberOf(attribute(each, "ilvl")) === level) ?? NOTHING;

export class Numbering {
  private readonly levels = new Map<string, Level[]>();

  constructor(numbering: Element) {
    const all = childrenNamed(numbering, "w:abstractNum");
    const byId = new Map(all.map((each) => [attribute(each, "abstractNumId"), each]));
    const byStyle = new Map(all.map((each) => [valueIn(each, "w:styleLink") ?? "", each]));
    for (const instance of childrenNamed(numbering, "w:num")) {
      const named = byId.get(valueIn(instance, "w:abstractNumId"));
      const definition = named && (byStyle.get(valueIn(named, "w:numStyleLink") as string) ?? named);
      if (!definition) continue;
      const levels = Array.from({ length: 9 }, (_, level) => readLevel(instance, definition, level));
      this.levels.set(attribute(instance, "numId") ?? "", levels);
    }
  }

  has(id: string): boolean {
    return id !== "0" && this.levels.has(id);
  }

  level({ id, level }: Place): Level {
    return this.levels.get(id)?.[level] as Level;
  }

  levelOfStyle(id: string, style?: string): number {
    return Math.max(0, this.levels.get(id)?.findIndex((each) => style && each.style === style) ?? 0);
  }

  /** Gives the function that numbers a text's items, which it must be given in order. */
  counter(): (place: Place) => number {
    const counts = new Map<string, number[]>();
    const begun = new Set<string>();
    return (place) => {
      const { definition, start, startsAgain } = this.level(place);
      const numbers = (counts.get(definition) ?? []).slice(0, place.level + 1);
      const last = numbers[place.level];
      const key = `${place.id} ${place.level}`;
      numbers[place.level] = last === undefined || (startsAgain && !begun.has(key)) ? start : last + 1;
      begun.add(key);
      counts.set(definition, numbers);
      return numbers[place.level] as number;
    };
  }
}

function readLevel(instance: Element, definition: Element, level: number): Level {
  const override = levelIn(instance, "w:lvlOverride", level);
  const own = childrenNamed(override, "w:lvl")[0] ?? levelIn(definition, "w:lvl", level);
  const format = valueIn(own, "w:numFmt") ?? (own === NOTHING ? "bullet" : "decimal");
  const marker = valueIn(own, "w:lvlText") ?? "•";
  const newStart = numberOf(valueIn(override, "w:startOverride"));
  // LibreOffice saves a blank bullet as the Symbol font's space.
  const kind =
    format === "none" || /^[\s\uf020]*$/.test(marker) ? "none" : format === "bullet" ? format : "number";
  return {
    kind,
    marker,
    isUnusual: kind === "number" && (format !== "decimal" || !/^\(?%\d[.)]?$/.test(marker)),
    start: Math.max(0, Math.min(Math.trunc(newStart ?? numberOf(valueIn(own, "w:start")) ?? 1), 1e8)),
    definition: attribute(definition, "abstractNumId") ?? "",
    startsAgain: newStart !== undefined,
    indent: indentIn(child(own, "w:pPr")),
    style: valueIn(own, "w:pStyle"),
  };
}
