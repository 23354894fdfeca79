import type { ChangeSpec, EditorState, StateCommand } from "@codemirror/state";
import type { KeyBinding } from "@codemirror/view";
import { replacesInPlace } from "../../state/review";
import { linesBetween } from "../../text/lines";
import type { Span } from "../../text/literal";
import { ancestry, excerpt, LONGEST_CONTEXT } from "./excerpt";
import { type Direction, shiftItems } from "./nesting";

const USUAL_STEP = "    ";

/** A selection that ends at the start of a line does not take in that line. */
export function selected({ doc, selection }: EditorState): Span {
  const { from, to } = selection.main;
  return { from, to: to > from && doc.lineAt(to).from === to ? to - 1 : to };
}

/** Null outside a code fence. */
function shiftCode(state: EditorState, { from, to }: Span, direction: Direction): ChangeSpec[] | null {
  const first = state.doc.lineAt(from);
  const { text, tree, offset } = excerpt(state, first.from, to + LONGEST_CONTEXT);
  const around = ancestry(tree.resolveInner(first.to - offset, -1));
  const fence = around.find(({ name }) => name === "FencedCode");
  if (!fence || fence.from + offset >= first.from) return null;

  // What comes before the fence's own column belongs to the list or quotation around it.
  const column = fence.from - text.lastIndexOf("\n", fence.from) - 1;
  const margin = new RegExp(`^[ \\t>]{0,${column}}`);
  const code = text.slice(fence.from, fence.to).split("\n").slice(1);
  const indents = code.map((line) => /^(?:\t| {2,4})(?=\s*\S)/.exec(line.replace(margin, ""))?.[0]);
  const step = indents.find(Boolean) ?? USUAL_STEP;
  if (direction === "in" && state.selection.main.empty) return [{ from, insert: step }];

  const codeEnd = (fence.getChildren("CodeText").at(-1)?.to ?? 0) + offset;
  return [...linesBetween(state.doc, first.from, Math.min(to, codeEnd))].map((line) => {
    const content = line.text.replace(margin, "");
    const start = line.to - content.length;
    if (direction === "in") return content ? { from: start, insert: step } : [];
    const spaces = Math.min(content.search(/[^ ]|$/), step === "\t" ? USUAL_STEP.length : step.length);
    return { from: start, to: start + (content.startsWith("\t") ? 1 : spaces) };
  });
}

/** Indents code, or nests list items. Elsewhere, and just after Escape, Tab moves the focus as usual. */
export function shift(direction: Direction): StateCommand {
  return ({ state, dispatch }) => {
    const range = selected(state);
    const specs = shiftCode(state, range, direction) ?? shiftItems(state, range, direction);
    if (!specs) return false;
    const changes = state.changes(specs);
    const selection = state.selection.map(changes, 1);
    dispatch(
      state.update({
        changes,
        selection,
        scrollIntoView: true,
        userEvent: "input.indent",
        annotations: replacesInPlace.of(true),
      }),
    );
    return true;
  };
}

export const tabKey: KeyBinding = { key: "Tab", run: shift("in"), shift: shift("out") };
