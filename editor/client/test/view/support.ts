import { StateEffect } from "@codemirror/state";
import { describe, expect, test } from "vitest";
import { createState } from "../../src/state/document";
import { tableKeys } from "../../src/view/markdown/tables/keys";

const FAR_ABOVE = "Words.\n\n```\n- code\n```\n\n".repeat(1000);

/** "‸" marks the cursor, or both ends of the selection. Null if the command declines. */
export function outcome(command, marked, above = "") {
  const [anchor, head] = [marked.indexOf("‸"), marked.replace("‸", "").indexOf("‸")];
  const selection = { anchor: above.length + anchor, head: above.length + (head < 0 ? anchor : head) };
  const effects = StateEffect.appendConfig.of(tableKeys);
  let state = createState(above + marked.replaceAll("‸", ""), 1).update({ selection, effects }).state;
  if (!command({ state, dispatch: (transaction) => (state = transaction.state) })) return null;
  const { from, to, empty } = state.selection.main;
  expect(state.sliceDoc(0, above.length)).toBe(above);
  return `${state.sliceDoc(above.length, from)}‸${empty ? "" : `${state.sliceDoc(from, to)}‸`}${state.sliceDoc(to)}`;
}

export const unmarked = (text) => text.replaceAll("‸", "");

/** By name: a command, then pairs of a text before and after it. */
export function testCases(all) {
  describe.each(Object.entries(all))("%s", (_name, [command, ...cases]) => {
    test.each(cases)("%j gives %j, also far down a document", (before, expected) => {
      expect(outcome(command, before)).toBe(expected);
      expect(outcome(command, before, FAR_ABOVE)).toBe(expected);
    });
  });
}
