// Brings a change that another program made to a file into its document, as changes to review.

import { isolateHistory } from "@codemirror/commands";
import { type EditorState, StateEffect, Transaction, type TransactionSpec } from "@codemirror/state";
import { randomId } from "../../base/random-id";
import { type AgentEdit, agentEdit, ON_DISK } from "../../state/authorship";
import { addThread, message, newThread, type Thread } from "../../state/comments";
import { respell, spellingOf } from "../../state/line-endings";
import {
  beforeAndAfter,
  fileText,
  latestEdit,
  type PendingChange,
  partsOf,
  pendingChanges,
  positionOf,
  revertChanges,
  reviewField,
} from "../../state/review";
import { touchedMarks } from "../../state/review/carry";
import { reversalForFiles } from "../../state/review/versions";
import { changesBetween } from "../../text/difference";
import { withPlainBreaks } from "../../text/lines";
import type { Span } from "../../text/literal";
import { mergeKeepingBoth } from "../../text/merge";
import { changedRanges } from "../../text/position-map";
import type { LiveState } from "../live-state";

const CLASH = "Changed both here and on disk, so both versions are kept";
const QUOTED = 2000;

/** The edit that makes `wanted` the text that files get. `spelled` is that text with the line endings to give it. */
function editTo(
  state: EditorState,
  wanted: string,
  spelled: string | null,
  edit: AgentEdit,
): TransactionSpec {
  const { doc, changes: toFile } = reversalForFiles(state);
  const toDocument = toFile.invert(state.doc);
  const inFile = changesBetween(doc, wanted);
  const spelling = spelled === null ? [] : [respell.of(spellingOf(spelled))];
  return {
    changes: inFile.map(toDocument),
    effects: StateEffect.mapEffects(spelling, toDocument.map(inFile, true)),
    annotations: [agentEdit.of(edit), isolateHistory.of("full")],
    filter: false,
  };
}

/** For what the folder's files call for, as opposed to what the writer or an agent did here. */
export function dispatchFromFiles(session: LiveState, spec: TransactionSpec): void {
  session.dispatchUnshown(spec, { annotations: Transaction.remote.of(true) });
  session.show();
}

export const standInId = (suggestionId: string) => `cmt_${suggestionId}`;

/** The comment that stands in for a suggestion that does not fit the text. */
export function standIn(
  state: EditorState,
  suggestionId: string,
  place: Span,
  { before, after }: { before: string; after: string },
  author: string,
): Thread {
  const text = `The file changed here, so this suggestion was set aside: “${before}” → “${after}”`;
  return newThread(state, place, message(text, author), { id: standInId(suggestionId) });
}

/** A suggestion for words that the file no longer has can't stay in the text, so it becomes a comment. */
export function setAside(session: LiveState, suggestions: PendingChange[]): void {
  const { state } = session;
  const threads = suggestions.map((change) => {
    const words = beforeAndAfter(partsOf(state, change, QUOTED));
    const line = state.doc.lineAt(positionOf(state, change));
    return addThread.of(standIn(state, change.id, line, words, latestEdit(change).caller.name));
  });
  dispatchFromFiles(session, { effects: threads });
  dispatchFromFiles(session, revertChanges(session.state, suggestions, { isSilent: true }));
}

/** `base` is what the file held when it was last read or written, and `theirs` what it holds now. */
export function takeOutsideChange(session: LiveState, base: string, theirs: string): void {
  const ours = fileText(session.state);
  if (ours === theirs) return;
  const { text, hasClash } = mergeKeepingBoth(
    withPlainBreaks(base),
    withPlainBreaks(ours),
    withPlainBreaks(theirs),
  );
  const edit = { id: randomId("call"), caller: ON_DISK, note: hasClash ? CLASH : null };
  const usual = spellingOf(theirs).usual;
  const isRespelled = theirs.includes("\n") && usual !== spellingOf(base).usual;
  const spelled =
    text === withPlainBreaks(theirs) ? theirs : isRespelled ? text.replaceAll("\n", usual) : null;

  for (;;) {
    const { state } = session;
    const spec = editTo(state, text, spelled, edit);
    const suggestions = pendingChanges(state).filter(({ isSuggestion }) => isSuggestion);
    const trial = suggestions.length ? state.update(spec) : null;
    if (!trial || withPlainBreaks(fileText(trial.state)) === text) {
      session.dispatch(spec);
      return;
    }
    const folded = pendingChanges(trial.state).filter((change) => latestEdit(change).id === edit.id);
    const touched = touchedMarks(state.field(reviewField), changedRanges(trial.changes));
    const ids = new Set([...folded, ...touched.map(({ change }) => change)].map(({ id }) => id));
    const inTheWay = suggestions.filter(({ id }) => ids.has(id));
    setAside(session, inTheWay.length ? inTheWay : suggestions);
  }
}
