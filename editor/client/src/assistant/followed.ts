import type { Text, Transaction } from "@codemirror/state";
import { type Anchor, mapAnchor, mappedEnds } from "../state/comments/anchor";
import { changesBetween } from "../text/difference";

/** A passage that follows its text, also while its document is closed or with another tab. */
export class FollowedPassage {
  constructor(
    private doc: Text,
    private anchor: Anchor,
  ) {}

  follow(transaction: Transaction): void {
    if (!transaction.docChanged) return;
    this.anchor = mapAnchor(this.in(transaction.startState.doc), transaction);
    this.doc = transaction.newDoc;
  }

  /** Where it is in the document's present text. */
  in(doc: Text): Anchor {
    if (doc !== this.doc) {
      const edits = changesBetween(this.doc, doc);
      [this.doc, this.anchor] = [doc, mappedEnds(this.anchor, edits)];
    }
    return this.anchor;
  }
}
