// What reading learns about a document as a whole.
import { MAX_DOCUMENT_BYTES } from "../../protocol/generated";
import { cleaned, type Former, type Loss, type Tracking } from "./model";
import { LIMITS, tooLong } from "./refusals";
import { attribute, child, type Element, NOTHING } from "./xml";

const LONGEST_NAME = 100;
const TRACKED: Record<string, keyof Tracking> = {
  "w:ins": "insertedBy",
  "w:moveTo": "insertedBy",
  "w:cellIns": "insertedBy",
  "w:del": "deletedBy",
  "w:moveFrom": "deletedBy",
  "w:cellDel": "deletedBy",
};

export const authorOf = (element: Element) =>
  cleaned((attribute(element, "author") ?? "").slice(0, LONGEST_NAME))
    .replace(/\s+/g, " ")
    .trim();

export const isTracking = ({ name }: Element) => Object.hasOwn(TRACKED, name);

export class Findings {
  /** Of tracked changes, in the order in which they first appear. */
  readonly authors = new Set<string>();
  readonly losses = new Map<Loss, number>();
  /** The parts that hold pictures. */
  readonly pictures = new Set<string>();
  private pieces = 0;
  private characters = 0;
  private markup = 0;
  private typewritten = 0;

  /** A manuscript in Courier is no program. */
  get fontsMeanCode(): boolean {
    return this.typewritten < this.characters * 0.9;
  }

  lose(loss: Loss): void {
    this.losses.set(loss, (this.losses.get(loss) ?? 0) + 1);
  }

  /** Refuses the document as soon as it is past its limits. */
  count(characters = 0, isTypewritten = false): void {
    this.characters += characters;
    if (isTypewritten) this.typewritten += characters;
    // Deleted and inserted text may each fill a document.
    if (++this.pieces > LIMITS.pieces || this.characters > MAX_DOCUMENT_BYTES * 2) throw tooLong();
  }

  /** One long address can be used over and over. */
  countMarkup(characters: number): void {
    this.markup += characters;
    if (this.markup > MAX_DOCUMENT_BYTES * 4) throw tooLong();
  }

  /** `around`, with the insertions and deletions among these elements. */
  tracking(elements: Element[], around: Tracking): Tracking {
    const tracked = elements.filter(isTracking).map((each) => [TRACKED[each.name], this.author(each)]);
    return tracked.length ? { ...around, ...Object.fromEntries(tracked) } : around;
  }

  /** What a run's or paragraph's properties were before a tracked change to them. */
  former<Properties>(
    properties: Element,
    read: (was: Element) => Properties,
  ): Former<Properties> | undefined {
    const change = child(properties, properties.name === "w:rPr" ? "w:rPrChange" : "w:pPrChange");
    if (change === NOTHING) return undefined;
    return { author: this.author(change), was: read(child(change, properties.name)) };
  }

  private author(element: Element): string {
    const author = authorOf(element);
    this.authors.add(author);
    return author;
  }
}
