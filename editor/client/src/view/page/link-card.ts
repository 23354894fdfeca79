// The address of the link at the cursor, in a card that floats under it and so moves no text.
import { EditorSelection, type EditorState, type Extension } from "@codemirror/state";
import { type EditorView, showTooltip, type Tooltip, type TooltipView } from "@codemirror/view";
import type { Span } from "../../text/literal";
import { attentionField } from "./attention";
import { element } from "./widgets";
import { drawnField } from "./window";

interface Link {
  words: Span;
  whole: Span;
  address: string;
}

function linkAtCursor(state: EditorState): Link | undefined {
  const { head, empty } = state.selection.main;
  const line = state.doc.lineAt(head);
  let found: Link | undefined;
  if (empty)
    state.field(drawnField).decorations.between(line.from, line.to, (from, to, { spec: { link } }) => {
      const whole = link && { from: from - link.before, to: to + link.after };
      if (whole && whole.from <= head && head <= whole.to)
        found = { words: { from, to }, whole, address: link.address };
    });
  return found;
}

/** Selects the address where it is written in the link. Otherwise the cursor goes to the mark after the words. */
function edit(view: EditorView): void {
  const link = linkAtCursor(view.state);
  if (!link) return;
  const { words, whole, address } = link;
  const at = whole.from + view.state.sliceDoc(whole.from, whole.to).lastIndexOf(address);
  const selection =
    at < whole.from ? EditorSelection.single(words.to) : EditorSelection.single(at, at + address.length);
  view.dispatch({ selection, userEvent: "select" });
  view.focus();
}

function button(className: string, text: string, press: () => void): HTMLElement {
  return Object.assign(element(className, text, "button"), { type: "button", tabIndex: -1, onclick: press });
}

/** It shows after a click or a tap, and not while the writer types or passes through with the arrow keys. */
export function linkCard(follow: (position: number) => void): Extension {
  function create(view: EditorView): TooltipView {
    const dom = element("link-card", "", "div");
    const open = button("link-card-address", "", () => follow(linkAtCursor(view.state)?.words.from ?? 0));
    const update = () => {
      open.textContent = linkAtCursor(view.state)?.address ?? "";
      open.ariaLabel = `Open ${open.textContent}`;
    };
    dom.append(
      open,
      button("", "Edit", () => edit(view)),
    );
    dom.addEventListener("mousedown", (event) => event.preventDefault());
    update();
    return { dom, update, offset: { x: -12, y: 6 } };
  }
  return showTooltip.compute([attentionField, drawnField], (state): Tooltip | null => {
    const { isHeld, byPointer } = state.field(attentionField);
    const link = byPointer && !isHeld ? linkAtCursor(state) : undefined;
    return link?.address ? { pos: state.selection.main.head, create } : null;
  });
}
