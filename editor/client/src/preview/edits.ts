import type { ChangeSet, Text } from "@codemirror/state";
import type { Edit } from "./types";

export function editsOf(changes: ChangeSet): Edit[] {
  const edits: Edit[] = [];
  changes.iterChanges((fromBefore, toBefore, from, _to, inserted) => {
    edits.push({ from, to: from + toBefore - fromBefore, insert: inserted.toString() });
  });
  return edits;
}

export function wholeText(doc: Text): Edit[] {
  return [{ from: 0, to: 0, insert: doc.toString() }];
}
