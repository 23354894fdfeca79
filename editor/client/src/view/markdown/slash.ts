// The blocks that `/` offers on an empty line.
import {
  type Completion,
  type CompletionResult,
  currentCompletions,
  pickedCompletion,
  setSelectedCompletion,
} from "@codemirror/autocomplete";
import { isolateHistory } from "@codemirror/commands";
import type { EditorState, Extension, StateCommand, TransactionSpec } from "@codemirror/state";
import { EditorView, tooltips } from "@codemirror/view";
import { completing } from "../completion";
import { setHeading } from "./blocks/headings";
import * as insert from "./blocks/insert";
import { toggleList } from "./blocks/list-kinds";
import { isVerbatim, selectedLines } from "./blocks/selected";
import { toggleCodeBlock } from "./blocks/wrapping";
import { tableCursor } from "./tables/find";

export interface Offer {
  label: string;
  /** How it is written in Markdown. */
  detail: string;
  /** Other words that find it. */
  also?: string;
  /** Run on the line once that is empty. */
  command?: StateCommand;
  /** Called once the text has changed. */
  afterwards?(): void;
}

const QUERY = /^[ \t>]*\/((?:[a-z][a-z\d ]{0,20})?)$/i;

const headings = [1, 2, 3].map((level) => ({
  label: `Heading ${level}`,
  detail: "#".repeat(level),
  also: `h${level}`,
  command: setHeading(level),
}));

export const offers = (choosePicture: () => void): Offer[] => [
  ...headings,
  { label: "Bullet list", detail: "-", command: toggleList("bullet") },
  { label: "Numbered list", detail: "1.", command: toggleList("number") },
  { label: "Task list", detail: "- [ ]", also: "todo checklist", command: toggleList("task") },
  { label: "Quote", detail: ">", command: insert.blockCommand((lines) => insert.inserted(lines, "> ")) },
  { label: "Callout", detail: "> [!NOTE]", also: "note", command: insert.insertCallout },
  { label: "Code block", detail: "```", command: toggleCodeBlock },
  { label: "Table", detail: "| |", command: insert.insertTable },
  { label: "Picture", detail: "![]()", also: "image", afterwards: choosePicture },
  { label: "Maths", detail: "$$", also: "formula equation", command: insert.insertMaths },
  { label: "Diagram", detail: "mermaid", also: "mermaid", command: insert.insertDiagram },
  { label: "Footnote", detail: "[^1]", command: insert.insertFootnote },
  { label: "Rule", detail: "---", also: "divider", command: insert.insertRule },
];

/** What follows the slash, if the cursor ends a line that holds nothing else. */
export function queryAt({ doc, selection }: EditorState): string | undefined {
  const line = doc.lineAt(selection.main.head);
  return selection.main.from === line.to ? QUERY.exec(line.text)?.[1] : undefined;
}

/** Only the start of a word matches. A looser match would find something in `/etc` or `/home`. */
export function offersAt(state: EditorState, all: Offer[]): Offer[] {
  const query = queryAt(state)?.toLowerCase();
  const lines = query === undefined ? null : selectedLines(state);
  if (!lines || isVerbatim(lines) || tableCursor(state)) return [];
  return all.filter(({ label, also = "" }) => ` ${label} ${also}`.toLowerCase().includes(` ${query}`));
}

/** Takes away the slash and what follows it, and adds the block, in one undo step. */
export function taken(state: EditorState, { command }: Offer): TransactionSpec {
  const { head } = state.selection.main;
  const cleared = state.update({ changes: { from: head - `/${queryAt(state)}`.length, to: head } });
  return command ? insert.followedBy(cleared, command) : { changes: cleared.changes };
}

function completionOf(offer: Offer): Completion {
  return {
    label: offer.label,
    detail: offer.detail,
    apply(view, completion) {
      view.dispatch(taken(view.state, offer), {
        userEvent: "input.complete",
        scrollIntoView: true,
        annotations: [pickedCompletion.of(completion), isolateHistory.of("full")],
      });
      offer.afterwards?.();
    },
  };
}

/** After a bare slash nothing is chosen, so Enter still starts a new line. */
const chooseNothingAtFirst = EditorView.updateListener.of(({ state, startState, view }) => {
  const options = currentCompletions(state);
  if (options.length && options !== currentCompletions(startState) && queryAt(state) === "")
    view.dispatch({ effects: setSelectedCompletion(-1) });
});

/** The bars under the text would cover the end of the list. */
const withinPane = tooltips({ tooltipSpace: ({ scrollDOM }) => scrollDOM.getBoundingClientRect() });

export function slashMenu(choosePicture: () => void): Extension {
  const all = offers(choosePicture);
  function source({ state, pos }: { state: EditorState; pos: number }): CompletionResult | null {
    const options = offersAt(state, all).map(completionOf);
    if (!options.length) return null;
    const from = pos - `/${queryAt(state)}`.length;
    return { from, options, filter: false, update: (_result, _from, _to, context) => source(context) };
  }
  return [completing((state) => queryAt(state) !== undefined, source), chooseNothingAtFirst, withinPane];
}
