import type { EditorState, Text, Transaction } from "@codemirror/state";
import type { Caller } from "../../protocol/generated";
import { isDirty, markSeen, outlineChange, type Section, sectionById } from "../../state/sections";
import { splitGap } from "../../text/blank-lines";
import { merge } from "../../text/merge";
import type { Workspace } from "../../workspace/workspace";
import type { ToolContext } from "../context";

/** A range of an immutable document costs nothing to keep, since later versions share its lines. */
type Reading = string | { doc: Text; from: number; to: number };

const REMEMBERED_SESSIONS = 32;

export const textOf = (doc: Text, { from, to }: Pick<Section, "from" | "to">) =>
  splitGap(doc.sliceString(from, to))[0];

/** What one agent takes each section's text to be: the base against which its rewrites are merged. Not stored. */
export class Readings {
  /** The lines that it has read in unbroken pages. */
  pages: { from: number; to: number; hash: string } | null = null;
  private readonly own = new Map<string, Reading | null>();

  /** With `under`, a draft whose changes leave that as it is. */
  constructor(private readonly under?: Readings) {}

  /** Without the blank lines at its end. */
  text(id: string): string | undefined {
    const reading = this.reading(id) ?? undefined;
    return typeof reading === "object" ? textOf(reading.doc, reading) : reading;
  }

  /** Gives the function that takes it back. */
  note(doc: Text, sections: readonly Section[]): () => void {
    const earlier = sections.map(({ id }) => this.own.get(id) ?? null);
    for (const { id, from, to } of sections) this.own.set(id, { doc, from, to });
    return () => {
      for (const [index, { id }] of sections.entries()) this.own.set(id, earlier[index] ?? null);
    };
  }

  /** Follows the agent's own edit, without taking in anyone else's. */
  learn(transaction: Transaction, caller: Caller, beliefs?: Map<string, string | null>): void {
    const { startState, state } = transaction;
    const { affected, before, after } = outlineChange(transaction);
    const [changed, old] = [new Set(affected), new Map(before.map((section) => [section.id, section]))];
    for (const section of after) {
      const { id } = section;
      if (!changed.has(id) || beliefs?.has(id)) continue;
      const was = old.get(id);
      if (!isDirty(state, id, caller)) {
        if (!was || this.reading(id)) this.note(state.doc, [section]);
        continue;
      }
      const base = this.text(id);
      const canFollow = was && base !== undefined;
      this.own.set(
        id,
        canFollow ? merge(textOf(startState.doc, was), base, textOf(state.doc, section)) : null,
      );
    }
    for (const [id, belief] of beliefs ?? []) {
      const section = sectionById(state, id);
      if (section) this.own.set(id, belief ?? { doc: state.doc, from: section.from, to: section.to });
    }
  }

  /** Makes a draft's changes in the readings under it. */
  keep(): void {
    for (const [id, reading] of this.own) this.under?.own.set(id, reading);
  }

  private reading(id: string): Reading | null | undefined {
    return this.own.has(id) ? this.own.get(id) : this.under?.reading(id);
  }
}

const tabs = new WeakMap<Workspace, Map<string, Readings>>();

export function readingsOf({ workspace, caller }: Pick<ToolContext, "workspace" | "caller">): Readings {
  const sessions = tabs.get(workspace) ?? new Map<string, Readings>();
  if (!tabs.has(workspace)) workspace.opened.add(() => sessions.clear());
  tabs.set(workspace, sessions);
  const readings = sessions.get(caller.session) ?? new Readings();
  // Least recently used first.
  sessions.delete(caller.session);
  sessions.set(caller.session, readings);
  for (const stale of [...sessions.keys()].slice(0, -REMEMBERED_SESSIONS)) sessions.delete(stale);
  return readings;
}

/** These sections of `state` are on their way to the agent. Gives the function that takes that back. */
export function markRead(context: ToolContext, state: EditorState, sections: readonly Section[]): () => void {
  const { workspace, caller } = context;
  const forget = readingsOf(context).note(state.doc, sections);
  const ids = sections.map(({ id }) => id).filter((id) => isDirty(state, id, caller));
  const mark = (seen: boolean) => {
    if (ids.length) workspace.dispatch({ effects: markSeen.of({ session: caller.session, ids, seen }) });
  };
  if (state.doc === workspace.state.doc) mark(true);
  return () => {
    forget();
    mark(false);
  };
}
