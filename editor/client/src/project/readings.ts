import type { EditorState, Text, Transaction } from "@codemirror/state";
import type { Caller } from "../protocol/generated";
import { isDirty, outlineChange, parentId, type Section, sectionById } from "../state/sections";
import type { ReadingRecord } from "../storage/database";
import { splitTrailingBlankLines } from "../text/blank-lines";
import { merge } from "../text/merge";
import { trackEdits } from "../text/tracked-edits";

type Version = Pick<ReadingRecord, "text" | "news">;

export interface Reading extends Omit<ReadingRecord, keyof Version | "time"> {
  /** Worked out only when it is needed. The versions of a document that it holds on to share their lines. */
  version(): Version;
  /** How many earlier readings it takes to work out. */
  depth: number;
}

/** Stands for the document itself, of which an agent can have read a part. */
export const WHOLE_DOCUMENT = "";
const MAX_DEPTH = 50;
const NO_TEXT: Version = { text: null, news: [] };

export const textOf = (doc: Text, { from, to }: Pick<Section, "from" | "to">) =>
  splitTrailingBlankLines(doc.sliceString(from, to))[0];

/** The reading that follows `earlier`. With `source`, what differs between the two is news. */
function revised(
  earlier: Reading | undefined,
  textAfter: (base: string | null) => string | null,
  source?: { session?: string },
): Reading {
  const isDeep = earlier && earlier.depth >= MAX_DEPTH;
  if (isDeep) earlier.version();
  let work = (): Version => {
    const { text: base, news } = earlier?.version() ?? NO_TEXT;
    const text = textAfter(base);
    const version = {
      text,
      news: base === null || text === null ? [] : trackEdits(news, base, text, source),
    };
    // Lets go of the earlier readings and their documents.
    work = () => version;
    return version;
  };
  return { ...earlier, version: () => work(), depth: earlier && !isDeep ? earlier.depth + 1 : 0 };
}

/**
 * What one agent takes each section to be: the base against which its rewrites are merged. Several chats may be
 * behind one agent, so each reading also has `news`: the spans that others changed since an earlier reading.
 */
export class Readings {
  /** The last `content_hash` that it was given, and the sections whose text came with that every time. */
  private lastHash: { hash: string; sections: ReadonlySet<string> | "all" } | null = null;
  private readonly own = new Map<string, Reading | null>();

  constructor(
    stored: Iterable<[sectionId: string, ReadingRecord]> = [],
    private readonly onChanged?: (sectionId: string) => void,
    private readonly under?: Readings,
  ) {
    for (const [id, { text, news, time: _, ...rest }] of stored)
      this.own.set(id, { ...rest, version: () => ({ text, news }), depth: 0 });
  }

  /** Readings whose changes leave these as they are, until `keep`. */
  draft(): Readings {
    return new Readings([], undefined, this);
  }

  of(id: string): Reading | undefined {
    return (this.own.has(id) ? this.own.get(id) : this.under?.of(id)) ?? undefined;
  }

  /** Without the blank lines at its end. */
  text(id: string): string | undefined {
    return this.of(id)?.version().text ?? undefined;
  }

  parent(id: string): string | undefined {
    return this.of(id)?.parent;
  }

  /** The sections that the agent has read and takes to be below this one. */
  subsections(id: string): string[] {
    const known = new Set([...this.own.keys(), ...(this.under?.own.keys() ?? [])]);
    const children = Map.groupBy(known, (each) => this.parent(each));
    const found = new Set([id]);
    for (const parent of found) for (const child of children.get(parent) ?? []) found.add(child);
    return [...found].slice(1);
  }

  /** Reading a section also tells which subsections it has lost. Gives the function that takes it back. */
  note(state: EditorState, sections: readonly Section[], caller: Caller): () => void {
    const changes = new Map<string, Reading>();
    const read = new Set<string | undefined>(sections.map(({ id }) => id));
    this.own.forEach((reading, id) => {
      if (!reading?.parent || !read.has(reading.parent) || read.has(id)) return;
      const isThere = sectionById(state, id);
      changes.set(id, isThere ? { ...reading, parent: parentId(state, id) } : { ...reading, isGone: true });
    });
    for (const section of sections) {
      const [{ id }, { doc }] = [section, state];
      const [earlier, parent] = [this.of(id), parentId(state, id)];
      const isLate = earlier
        ? earlier.isLate
        : Boolean(parent && this.of(parent) && isDirty(state, id, caller));
      changes.set(id, {
        ...revised(earlier, () => textOf(doc, section), {}),
        parent,
        isLate,
        isGone: false,
        sawMerge: false,
        part: undefined,
      });
    }
    return this.set(changes);
  }

  /** The agent was given only a part of this section. */
  notePart(id: string, part?: Reading["part"]): void {
    const earlier = this.of(id);
    if (part || !earlier) this.set(new Map([[id, { ...(earlier ?? revised(undefined, () => null)), part }]]));
  }

  /** Whether it may take a part for the whole. An earlier whole version may have gone to another chat. */
  hasOnlyPart(id: string): boolean {
    const reading = this.of(id);
    return Boolean(reading && (reading.part?.isCut || reading.version().text === null));
  }

  noteWholeDocument(): void {
    if (this.of(WHOLE_DOCUMENT)) this.set(new Map([[WHOLE_DOCUMENT, null]]));
  }

  /** With "all", a program has asked for the whole text in one piece. */
  noteHash(hash: string, sent: readonly string[] | "all"): void {
    const isNew = this.lastHash?.hash !== hash;
    const ids = sent === "all" || isNew ? sent : sent.filter((id) => this.cameWith(hash, id));
    if (isNew || this.lastHash?.sections !== "all")
      this.lastHash = { hash, sections: ids === "all" ? ids : new Set(ids) };
  }

  forgetHash(): void {
    this.lastHash = null;
  }

  /** Whether anyone who got this `content_hash` got the section's text with it. */
  cameWith(hash: string, id: string): boolean {
    const last = (this.under ?? this).lastHash;
    return last?.hash === hash && (last.sections === "all" || last.sections.has(id));
  }

  /** Follows the agent's own edit, without taking in anyone else's. */
  learn(transaction: Transaction, caller: Caller, assumedTexts = new Map<string, string | null>()): void {
    const { startState, state } = transaction;
    const [oldDoc, doc] = [startState.doc, state.doc];
    const { affected, deleted, before, after } = outlineChange(transaction);
    const [changed, old] = [new Set(affected), new Map(before.map((section) => [section.id, section]))];
    // To another window of the same agent, this edit is news.
    const source = caller.session === caller.id ? undefined : { session: caller.session };

    const followed = (section: Section, earlier?: Reading): Reading | undefined => {
      const [was, isUnread] = [old.get(section.id), isDirty(state, section.id, caller)];
      if (!was) return isUnread ? undefined : revised(undefined, () => textOf(doc, section));
      // It may have taken in the unread text of a section whose heading went.
      if (!earlier || !changed.has(section.id) || (isUnread && deleted.length)) return earlier;
      const withEdit = (base: string | null) =>
        base === null ? null : (merge(textOf(oldDoc, was), base, textOf(doc, section)) ?? base);
      return revised(earlier, withEdit, source);
    };
    const remember = (id: string, reading?: Reading) => {
      const [earlier, parent] = [this.of(id), parentId(state, id)];
      const stays = earlier && parent === parentId(startState, id);
      const placed = reading && { ...reading, parent: stays ? earlier.parent : parent };
      if (reading !== earlier || placed?.parent !== earlier?.parent) this.own.set(id, placed ?? null);
    };
    for (const section of after)
      if (!assumedTexts.has(section.id)) remember(section.id, followed(section, this.of(section.id)));
    for (const [id, assumed] of assumedTexts) {
      const section = sectionById(state, id);
      const reading = section && revised(this.of(id), () => assumed ?? textOf(doc, section), source);
      remember(id, reading && { ...reading, sawMerge: assumed !== null, part: undefined });
    }
    for (const { id } of deleted) this.own.set(id, null);
  }

  /** Makes a draft's changes in the readings under it. Gives the function that takes them back. */
  keep(): () => void {
    return (this.under as Readings).set(this.own);
  }

  private set(changes: Map<string, Reading | null>): () => void {
    const earlier = new Map([...changes.keys()].map((id) => [id, this.own.get(id) ?? null]));
    for (const [id, reading] of changes) {
      if (reading) this.own.set(id, reading);
      else this.own.delete(id);
      this.onChanged?.(id);
    }
    return () => void this.set(earlier);
  }
}
