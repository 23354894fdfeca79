import type { ChangeSpec, EditorState, StateCommand } from "@codemirror/state";
import type { SyntaxNode } from "@lezer/common";
import { linesBetween } from "../../../text/lines";
import type { Span } from "../../../text/literal";
import { isBlank } from "../margin";
import { keptApart } from "./apart";
import { withLevel } from "./headings";
import { blockCommand, followedBy, inserted } from "./insert";
import {
  isFirstInItem,
  isOnEmptyLine,
  nearest,
  nodesIn,
  type Passage,
  passagesIn,
  type Selected,
  textStart,
} from "./selected";

export type ListKind = "bullet" | "number" | "task";

const BOX = "[ ] ";
const ITEM_LINE = /^[\s>]*(?:[-+*]|\d{1,9}[.)])\s/;

/** A list item, or a passage that is to be one. It runs from its marker, or where that will go. */
interface Entry extends Span {
  marker: string;
  /** Where the text or the task's box starts. */
  textFrom: number;
  box: string;
  item?: SyntaxNode;
}

function entryOfItem(state: EditorState, item: SyntaxNode): Entry {
  const { from, to } = item.getChild("ListMark") as SyntaxNode;
  const rest = state.sliceDoc(to, state.doc.lineAt(to).to);
  const [, gap = "", box = ""] = /^([ \t]{0,4})(\[[ xX]\](?:[ \t]|$))?/.exec(rest) ?? [];
  return { from, to: item.to, marker: state.sliceDoc(from, to), textFrom: to + gap.length, box, item };
}

const entryOfPassage = ({ from, to }: Passage): Entry => ({ from, to, marker: "", textFrom: from, box: "" });

function kindOf({ marker, box }: Entry): ListKind | null {
  if (!marker) return null;
  return box ? "task" : /\d/.test(marker) ? "number" : "bullet";
}

/** Headings are passed over. */
function entriesIn(lines: Selected): Entry[] {
  const { state } = lines;
  const passages = passagesIn(lines);
  const isItem = ({ node }: Passage) => isFirstInItem(node);
  const opening = nodesIn(lines, /^ListMark$/);
  const items = [...opening, ...passages.filter(isItem).map(({ node }) => node)].map(({ parent }) =>
    entryOfItem(state, parent as SyntaxNode),
  );
  const paragraphs = passages.filter((passage) => !isItem(passage) && passage.node.name === "Paragraph");
  return inOrder([...items, ...paragraphs.map(entryOfPassage)]);
}

function inOrder(entries: Entry[]): Entry[] {
  return [...new Map(entries.map((entry) => [entry.from, entry])).values()].sort((a, b) => a.from - b.from);
}

/** Moves the entry's later lines left or right, as its text has moved. */
function carried({ doc }: EditorState, entry: Entry, by: number, moves: Map<number, number>): void {
  const first = doc.lineAt(entry.from);
  for (const line of linesBetween(doc, first.to + 1, entry.to)) {
    // A line that continues a paragraph needs no indent, and may have none.
    const isIndented = textStart(line) - line.from >= entry.textFrom - first.from;
    const at = line.from + entry.from - first.from;
    if (by && isIndented && !isBlank(line.text)) moves.set(at, (moves.get(at) ?? 0) + by);
    else if (by < 0 && line.text[at - line.from] === "\t") moves.set(at, -1);
  }
}

/** Gives each entry the marker and box that `startOf` says. */
function restarted(
  state: EditorState,
  entries: Entry[],
  startOf: (entry: Entry) => [string, string],
): ChangeSpec[] {
  const moves = new Map<number, number>();
  const changes = entries.map((entry): ChangeSpec => {
    const { from, textFrom } = entry;
    const [marker, box] = startOf(entry);
    const gapFrom = from + entry.marker.length;
    const gap = marker ? state.sliceDoc(gapFrom, textFrom) || " " : "";
    carried(state, entry, marker.length + gap.length - (textFrom - from), moves);
    return [
      marker === entry.marker ? [] : { from, to: gapFrom, insert: marker },
      gap.length === textFrom - gapFrom ? [] : { from: gapFrom, to: textFrom, insert: gap },
      box === entry.box ? [] : { from: textFrom, to: textFrom + entry.box.length, insert: box },
    ];
  });
  const indents = Array.from(moves, ([from, by]): ChangeSpec => {
    const spaces = state.sliceDoc(from, from + Math.abs(by)).search(/[^ \t]|$/);
    return by > 0 ? { from, insert: " ".repeat(by) } : { from, to: from + spaces };
  });
  return [indents, changes];
}

/** Paragraphs that become items one after another make a list without blank lines. */
function closedUp({ doc }: EditorState, entries: Entry[]): ChangeSpec[] {
  return entries.slice(1).map((entry, index) => {
    const previous = entries[index] as Entry;
    const [above, line] = [doc.lineAt(previous.to), doc.lineAt(entry.from)];
    const isNext = line.number === above.number + 2 && isBlank(doc.line(above.number + 1).text);
    return isNext && !entry.item && !previous.item ? { from: above.to, to: line.from - 1 } : [];
  });
}

/** The marker of the last item of a list that ends just above. */
function markerAbove({ state, tree }: Selected, position: number): string | undefined {
  let node = tree.topNode.childBefore(position);
  while (node && node.to >= position) node = node.childBefore(position);
  const mark = /List$/.test(node?.name ?? "") && node?.lastChild?.getChild("ListMark");
  return mark ? state.sliceDoc(mark.from, mark.to) : undefined;
}

/** Gives the marker for each entry in turn. Each list is numbered by itself. */
function markers(
  lines: Selected,
  kind: ListKind,
): (entry: Pick<Entry, "from" | "marker" | "item">) => string {
  const bullet = nearest(lines, "ListMark", /^\D$/) ?? "-";
  const numberEnd = nearest(lines, "ListMark", /\d/)?.at(-1) ?? ".";
  const counts = new Map<number, number>();
  return ({ from, marker, item }) => {
    const isNumbered = /\d/.test(marker);
    if (marker && (kind === "task" || isNumbered === (kind === "number"))) return marker;
    if (kind !== "number") return bullet;
    const list = item?.parent?.from ?? -1;
    const count =
      (counts.get(list) ?? (item ? 0 : Number.parseInt(markerAbove(lines, from) ?? "", 10) || 0)) + 1;
    counts.set(list, count);
    return count + numberEnd;
  };
}

/** A list has bullets or numbers throughout, so its other items change along with a selected one. */
function withSiblings(state: EditorState, entries: Entry[], kind: ListKind): Entry[] {
  const differing = entries.filter(
    ({ marker }) => kind !== "task" && /\d/.test(marker) !== (kind === "number"),
  );
  const lists = new Map(differing.map(({ item }) => [item?.parent?.from, item?.parent]));
  const siblings = [...lists.values()].flatMap((list) => list?.getChildren("ListItem") ?? []);
  return inOrder([...siblings.map((item) => entryOfItem(state, item)), ...entries]);
}

/** Makes the selected passages and items this kind of item, or plain paragraphs if they all are already. */
export const toggleList = (kind: ListKind): StateCommand =>
  blockCommand((lines) => {
    const { state, from } = lines;
    const markerFor = markers(lines, kind);
    if (isOnEmptyLine(lines))
      return inserted(
        lines,
        `${markerFor({ from, marker: "" })} ${kind === "task" ? BOX : ""}`,
        "",
        ITEM_LINE,
      );
    const chosen = entriesIn(lines);
    if (!chosen.length) {
      const plain = state.update(withLevel(lines, 0) ?? {});
      return plain.docChanged ? followedBy(plain, toggleList(kind)) : null;
    }
    if (chosen.every((entry) => kindOf(entry) === kind))
      return keptApart(
        state,
        restarted(state, chosen, () => ["", ""]),
        chosen,
      );
    const entries = withSiblings(state, chosen, kind);
    const isChosen = new Set(chosen);
    const boxFor = (entry: Entry) =>
      !isChosen.has(entry) ? entry.box : kind === "task" ? entry.box || BOX : "";
    const changes = restarted(state, entries, (entry) => [markerFor(entry), boxFor(entry)]);
    return keptApart(state, [closedUp(state, entries), changes], entries);
  });
