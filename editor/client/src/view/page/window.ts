// Replaced line breaks and block widgets must come from the state, which knows no viewport. So the state keeps the
// decorations of a window of the text, and the view moves that window along as it scrolls.
import { type EditorState, type Extension, type Range, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";
import { NodeType, Tree } from "@lezer/common";
import { excerpt } from "../markdown/excerpt";
import type { Drawers, Page } from "./drawer";

const MARGIN = 3000;
const HIDDEN = Decoration.replace({});
const moveWindow = StateEffect.define<{ from: number; to: number }>();

export function drawnWith(all: Drawers[]): Extension {
  const drawers = Map.groupBy(
    all
      .flatMap(Object.entries)
      .flatMap(([names, draw]) => names.split(" ").map((name: string) => ({ name, draw }))),
    ({ name }) => name,
  );
  function draw(state: EditorState, from: number, to: number) {
    const ranges: Range<Decoration>[] = [];
    const page: Page = {
      state,
      add: (decoration, start, end) => void ranges.push(decoration.range(start, end)),
      hide: (start, end) => void (start < end && ranges.push(HIDDEN.range(start, end))),
      isOpen: (start, end) => state.selection.ranges.some(({ head }) => start <= head && head <= end),
    };
    const { tree, offset } = excerpt(state, from, to);
    new Tree(NodeType.none, [tree], [offset], offset + tree.length).iterate({
      enter: ({ name, node }) =>
        !drawers
          .get(name)
          ?.map(({ draw }) => draw(node, page))
          .includes(false),
    });
    return { from, to, decorations: Decoration.set(ranges, true) };
  }
  const field = StateField.define<{ from: number; to: number; decorations: DecorationSet }>({
    create: (state) => draw(state, 0, Math.min(MARGIN, state.doc.length)),
    update(drawn, { state, changes, selection, effects }) {
      const moved = effects.find((effect) => effect.is(moveWindow))?.value;
      if (moved) return draw(state, moved.from, moved.to);
      if (changes.empty && !selection) return drawn;
      return draw(state, changes.mapPos(drawn.from), changes.mapPos(drawn.to, 1));
    },
    provide: (field) => EditorView.decorations.from(field, ({ decorations }) => decorations),
  });
  const follow = EditorView.updateListener.of(({ view, state }) => {
    const { from, to } = view.viewport;
    const drawn = state.field(field);
    if (from >= drawn.from && to <= drawn.to) return;
    const window = { from: Math.max(0, from - MARGIN), to: Math.min(state.doc.length, to + MARGIN) };
    view.dispatch({ effects: moveWindow.of(window) });
  });
  return [field, follow];
}
