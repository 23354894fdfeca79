import { isolateHistory } from "@codemirror/commands";
import type { EditorState, StateCommand, TransactionSpec } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";
import type { SyntaxNode } from "@lezer/common";
import { replacesInPlace } from "../../state/review";
import { frontMatterEnd } from "../../text/front-matter";
import type { Span } from "../../text/literal";
import { ancestry, excerpt, LONGEST_CONTEXT } from "./excerpt";
import { toggleMarks } from "./marks";
import { proseIn } from "./prose";

export const ADDRESS = /^(?:https?:\/\/|mailto:)\S+$/;

/** Whether the changes move no words and add no lines. */
function isOnlyMarkup(state: EditorState, { changes }: TransactionSpec): boolean {
  let isMarkup = true;
  state.changes(changes).iterChanges((from, to, _fromB, _toB, inserted) => {
    isMarkup &&= inserted.lines === 1 && !/[\p{L}\p{N}]/u.test(state.sliceDoc(from, to));
  });
  return isMarkup;
}

/** One undo step. It declines if `edit` gives null. */
export function editCommand(edit: (state: EditorState) => TransactionSpec | null): StateCommand {
  return ({ state, dispatch }) => {
    const spec = edit(state);
    if (!spec) return false;
    dispatch(
      state.update(spec, {
        scrollIntoView: true,
        userEvent: "input",
        annotations: [isolateHistory.of("full"), replacesInPlace.of(isOnlyMarkup(state, spec))],
      }),
    );
    return true;
  };
}

/** The node of one of these names around the selection, and its children, in the document's positions. */
function enclosing(state: EditorState, names: RegExp): Array<Span & { name: string }> | null {
  const { from, to, empty } = state.selection.main;
  const { tree, offset } = excerpt(state, from, from + LONGEST_CONTEXT);
  let node: SyntaxNode | null = tree.resolveInner(from - offset, empty ? 0 : 1);
  while (node && !(names.test(node.name) && node.to + offset >= to)) node = node.parent;
  if (!node) return null;
  const children = [];
  for (let child = node.firstChild; child; child = child.nextSibling) {
    children.push({ name: child.name, from: child.from + offset, to: child.to + offset });
  }
  return children;
}

/** The selection, or else the word that the cursor is inside. */
function target(state: EditorState): Span {
  const { main } = state.selection;
  const word = main.empty && state.wordAt(main.head);
  return word && word.from < main.head && main.head < word.to ? word : main;
}

/** With nothing selected, a mark begins or ends what the writer is typing. Null inside a word or marked text. */
function toggleAtCursor(state: EditorState, mark: string, nodeName: string): TransactionSpec | null {
  const { head } = state.selection.main;
  const [before, after] = [Math.max(0, head - mark.length), head + mark.length];
  const children = enclosing(state, new RegExp(`^${nodeName}$`));
  // At the end of the marked text the writer means to type on without the mark.
  if (children?.at(-1)?.from === head) return { selection: { anchor: children.at(-1)?.to ?? head } };
  if (children) return { changes: [children[0], children.at(-1)] as Span[] };
  if (state.sliceDoc(before, after) === mark + mark && state.sliceDoc(after, after + 1) !== mark) {
    return { changes: { from: before, to: after } };
  }
  const typed = state.sliceDoc(state.doc.lineAt(head).from, head);
  if (state.sliceDoc(head, after) === mark && typed.endsWith(" ") && typed.includes(mark)) {
    // A closing mark works only right after a word.
    const wordEnd = head - typed.length + typed.trimEnd().length;
    return {
      changes: [
        { from: wordEnd, insert: mark },
        { from: head, to: after },
      ],
      selection: { anchor: after },
    };
  }
  const { from, to } = target(state);
  return from < to ? null : { changes: { from: head, insert: mark + mark }, selection: { anchor: after } };
}

function toggle(mark: string, nodeName: string): StateCommand {
  return editCommand((state) => {
    const atCursor = state.selection.main.empty && toggleAtCursor(state, mark, nodeName);
    return atCursor || { changes: toggleMarks(state, target(state), mark, nodeName) };
  });
}

export const toggleBold = toggle("**", "StrongEmphasis");
export const toggleItalic = toggle("*", "Emphasis");
export const toggleCode = toggle("`", "InlineCode");

function linkTo(address: string, { from, to }: Span): TransactionSpec["changes"] {
  return [
    { from, insert: "[" },
    { from: to, insert: `](${address})` },
  ];
}

/** Leaves the cursor where the missing part goes. In a link that exists, it selects the address. */
export const editLink = editCommand((state) => {
  const address = enclosing(state, /^(?:Link|Image)$/)?.findLast(({ name }) => name === "URL");
  if (address) return { selection: { anchor: address.from, head: address.to } };
  const { head } = state.selection.main;
  const { from, to } = proseIn(state, target(state)).spans[0] ?? { from: head, to: head };
  const text = state.sliceDoc(from, to);
  if (text && !ADDRESS.test(text))
    return { changes: linkTo("", { from, to }), selection: { anchor: to + "[](".length } };
  return { changes: { from, to, insert: `[](${text})` }, selection: { anchor: from + 1 } };
});

/** Pasting an address over plain words links them. False if this is not that. */
export function linkSelection(view: EditorView, address: string): boolean {
  const { state } = view;
  const { from, to, empty } = state.selection.main;
  if (empty || !ADDRESS.test(address) || /[\n[\]]|:\/\//.test(state.sliceDoc(from, to))) return false;
  const [words] = proseIn(state, { from, to }).spans;
  if (!words || enclosing(state, /Link|Image|URL|Code|HTML/)) return false;
  const changes = state.changes(linkTo(address, words));
  view.dispatch({ changes, selection: { anchor: changes.mapPos(words.to, 1) }, userEvent: "input.paste" });
  return true;
}

/** Whether the selection starts where Markdown's marks mean nothing. */
export function isInCode(state: EditorState): boolean {
  const { from } = state.selection.main;
  const { tree, offset } = excerpt(state, from, from + LONGEST_CONTEXT);
  const isOpenAt = ({ name, node, to }: SyntaxNode) =>
    /^(?:(?:Fenced|Inline)Code|CodeBlock|Maths|URL|HTML)/.test(name) &&
    (from - offset < to ||
      name === "CodeBlock" ||
      (name === "FencedCode" && !node.getChildren("CodeMark")[1]));
  return from < frontMatterEnd(state.doc) || ancestry(tree.resolveInner(from - offset, -1)).some(isOpenAt);
}
