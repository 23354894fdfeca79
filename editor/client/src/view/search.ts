import { isolateHistory } from "@codemirror/commands";
import {
  EditorSelection,
  type EditorState,
  StateEffect,
  StateField,
  type TransactionSpec,
} from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, ViewPlugin, type ViewUpdate } from "@codemirror/view";
import { countBelow } from "../base/sorted";
import { replacesInPlace } from "../state/review";
import type { Span } from "../text/literal";
import { withinLineBudget } from "./line-budget";
import { Matches, type Query } from "./matches";

export interface Search extends Query {
  open: boolean;
  /** Null while Find is closed, and from an edit until `setSearch`: typing must not search the whole text. */
  matches: Matches | null;
}

const MATCH = Decoration.mark({ class: "cm-searchMatch" });
const SELECTED_MATCH = Decoration.mark({ class: "cm-searchMatch cm-searchMatch-selected" });
const SCROLL_MARGIN = 120;

/** Changes these fields, and finds the matches anew. */
export const setSearch = StateEffect.define<Partial<Omit<Search, "matches">>>();

export const searchField = StateField.define<Search>({
  create: () => ({
    open: false,
    search: "",
    caseSensitive: false,
    wholeWord: false,
    regexp: false,
    matches: null,
  }),
  update(before, { effects, docChanged, newDoc }) {
    const fields = effects.find((effect) => effect.is(setSearch))?.value;
    if (!fields) return docChanged && before.matches ? { ...before, matches: null } : before;
    const search = { ...before, ...fields, matches: null };
    return search.open ? { ...search, matches: new Matches(newDoc.toString(), search) } : search;
  },
});

function matchesIn(state: EditorState): Matches {
  const search = state.field(searchField);
  return search.matches ?? new Matches(state.doc.toString(), search);
}

function select({ from, to }: Span): TransactionSpec {
  const range = EditorSelection.range(from, to);
  return { selection: range, effects: EditorView.scrollIntoView(range, { yMargin: SCROLL_MARGIN }) };
}

/** Selects the first match from the selection on, or the one after or before it. It wraps around. */
export function goToMatch(view: EditorView, which: "first" | "next" | "previous"): void {
  const { state } = view;
  const matches = matchesIn(state);
  if (!matches.count) return;
  const selected = state.selection.main;
  const first = countBelow(matches.starts, selected.from);
  const step = { first: 0, next: Number(matches.indexOf(selected) >= 0), previous: -1 }[which];
  const match = matches.at((first + step + matches.count) % matches.count);
  const { number, from, to } = state.doc.lineAt(match.from);
  const around = state.sliceDoc(Math.max(from, match.from - 30), Math.min(to, match.to + 30));
  const spoken = which === "first" ? [] : EditorView.announce.of(`${around}, on line ${number}.`);
  view.dispatch(select(match), { effects: spoken, userEvent: "select.search" });
}

const REPLACING = {
  effects: setSearch.of({}),
  annotations: [isolateHistory.of("full"), replacesInPlace.of(true)],
  userEvent: "input.replace",
};

/** Replaces the selected match, and selects the next. */
export function replaceNext(view: EditorView, replacement: string): void {
  const matches = matchesIn(view.state);
  const index = matches.indexOf(view.state.selection.main);
  if (index < 0) {
    goToMatch(view, "next");
    return;
  }
  const changes = view.state.changes(matches.replace(index, replacement));
  const { from, to } = matches.at((index + 1) % matches.count);
  const next = { from: changes.mapPos(from), to: changes.mapPos(to) };
  view.dispatch({ changes, ...REPLACING }, { ...select(next), sequential: true });
}

/** Gives how many were replaced, or null if the document refused the change. */
export function replaceAll(view: EditorView, replacement: string): number | null {
  const matches = matchesIn(view.state);
  const changes = view.state.changes(matches.starts.map((_, index) => matches.replace(index, replacement)));
  const transaction = view.state.update({ changes, ...REPLACING });
  view.dispatch(transaction);
  return transaction.docChanged || changes.empty ? matches.count : null;
}

function highlight({ state, visibleRanges }: EditorView, matches: Matches): DecorationSet {
  const selected = state.selection.main;
  const marks = visibleRanges.flatMap((range) => {
    const [first, end] = [countBelow(matches.ends, range.from + 1), countBelow(matches.starts, range.to)];
    return Array.from({ length: end - first }, (_, index) => matches.at(first + index))
      .filter(({ from, to }) => from < to)
      .map(({ from, to }) =>
        (from === selected.from && to === selected.to ? SELECTED_MATCH : MATCH).range(
          Math.max(from, range.from),
          Math.min(to, range.to),
        ),
      );
  });
  return Decoration.set(withinLineBudget(state, marks, selected.head), true);
}

export const matchHighlighting = ViewPlugin.define(
  () => ({
    decorations: Decoration.none,
    update({ view, state, changes }: ViewUpdate) {
      const { open, matches } = state.field(searchField);
      if (matches) this.decorations = highlight(view, matches);
      else this.decorations = open ? this.decorations.map(changes) : Decoration.none;
    },
  }),
  { decorations: ({ decorations }) => decorations },
);
