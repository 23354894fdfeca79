import type { EditorState, Transaction } from "@codemirror/state";
import type { ChangeReverted } from "../../protocol/generated";
import { beforeAndAfter, latestEdit, partsOf, pendingChanges, positionOf } from "../../state/review";
import { rejectedBy } from "../../state/review/rejections";
import { sectionAt } from "../../state/sections";
import { changedRanges } from "../../text/position-map";
import { prefixOf } from "../../text/shorten";
import { excerpt } from "./excerpts";

const QUOTED = 2000;
const QUOTED_PLACES = 50;

interface Place {
  at: number;
  before: string;
  after: string;
}

function report(state: EditorState, agent: string, places: Place[]): ChangeReverted {
  const joined = (side: "before" | "after") => {
    const texts = places.map((place) => place[side]).filter((text) => text.trim());
    return prefixOf(texts.join(" … "), QUOTED);
  };
  const section_id = sectionAt(state, places[0]?.at ?? 0).id;
  return { section_id, rejected_text: joined("after"), restored_text: joined("before"), agent };
}

/** What the agents are told of a transaction: one report for each call that it rejects, in whole or in part. */
export function rejectionsIn(transaction: Transaction): ChangeReverted[] {
  const { startState, state, changes } = transaction;
  const rejected = rejectedBy(transaction);
  if (!rejected) return [];
  if ("call" in rejected) {
    const places = changedRanges(changes)
      .slice(0, QUOTED_PLACES)
      .map(({ fromA, toA, fromB, toB }) => ({
        at: fromB,
        before: excerpt(state, fromB, toB, QUOTED),
        after: excerpt(startState, fromA, toA, QUOTED),
      }));
    return [report(state, rejected.call.caller.name, places)];
  }
  const reverted = pendingChanges(startState).filter(({ id }) => rejected.changeIds.has(id));
  const calls = Map.groupBy(reverted, (change) => latestEdit(change).id);
  return [...calls.values()].flatMap((own) => {
    const places = own.slice(0, QUOTED_PLACES).map((change) => ({
      at: positionOf(startState, change),
      ...beforeAndAfter(partsOf(startState, change, QUOTED)),
    }));
    return own[0] ? report(startState, latestEdit(own[0]).caller.name, places) : [];
  });
}
