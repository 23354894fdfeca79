import type { ChangeSpec, EditorState, TransactionSpec } from "@codemirror/state";
import type { SyntaxNode } from "@lezer/common";
import { placesOf } from "../../../text/dialect/places";
import { linesBetween } from "../../../text/lines";
import { keptApart } from "./apart";
import { blockCommand, inserted } from "./insert";
import { isOnEmptyLine, type Passage, passagesIn, type Selected, textStart } from "./selected";

const levelOf = ({ node }: Passage) => Number(/Heading(\d)/.exec(node.name)?.[1] ?? 0);

/** A heading is one line, so the lines of a wrapped paragraph are joined. */
function joined({ doc }: EditorState, from: number, to: number): ChangeSpec[] {
  const lines = [...linesBetween(doc, from, to)];
  return lines.slice(1).map((line, index) => {
    const above = lines[index] as typeof line;
    return { from: above.from + above.text.replace(/\s+$|\\$/, "").length, to: textStart(line), insert: " " };
  });
}

/** Keeps text such as "1. Introduction" from becoming a block of another kind. */
function escaped(text: string, from: number): ChangeSpec {
  const isPlain = !text || placesOf(text)[0]?.type === "paragraph";
  return isPlain ? [] : { from: from + text.search(/\D/), insert: "\\" };
}

function fromHashes(state: EditorState, node: SyntaxNode, level: number): ChangeSpec[] {
  const [opening, closing] = node.getChildren("HeaderMark") as [SyntaxNode, SyntaxNode?];
  const hashes = "#".repeat(level);
  if (level) return [opening, closing ?? []].flat().map(({ from, to }) => ({ from, to, insert: hashes }));
  const between = state.sliceDoc(opening.to, closing?.from ?? node.to);
  const from = opening.to + between.search(/\S|$/);
  const text = between.trim();
  return [
    { from: node.from, to: from },
    escaped(text, from),
    closing ? { from: from + text.length, to: node.to } : [],
  ];
}

function fromUnderline(state: EditorState, node: SyntaxNode, level: number): ChangeSpec[] {
  const { from, to } = node.getChild("HeaderMark") as SyntaxNode;
  if (level === 1 || level === 2)
    return [{ from, to, insert: (level === 1 ? "=" : "-").repeat(Math.max(2, to - from)) }];
  const end = state.doc.lineAt(from).from - 1;
  return [level ? fromParagraph(state, node.from, end, level) : [], { from: end, to: node.to }];
}

function fromParagraph(state: EditorState, from: number, to: number, level: number): ChangeSpec[] {
  return [{ from, insert: `${"#".repeat(level)} ` }, joined(state, from, to)];
}

function changed(state: EditorState, passage: Passage, level: number): ChangeSpec {
  const { node, from, to } = passage;
  if (levelOf(passage) === level) return [];
  if (node.name === "Paragraph") return fromParagraph(state, from, to, level);
  return (node.name.startsWith("ATX") ? fromHashes : fromUnderline)(state, node, level);
}

/** Level 0 is a plain paragraph, and so is the level that all the selected headings have already. */
export function withLevel(lines: Selected, chosen: number): TransactionSpec | null {
  const { state } = lines;
  if (isOnEmptyLine(lines)) return chosen ? inserted(lines, `${"#".repeat(chosen)} `) : {};
  const passages = passagesIn(lines).filter(({ node }) => node.name !== "Task");
  if (!passages.length) return null;
  const level = passages.every((passage) => levelOf(passage) === chosen) ? 0 : chosen;
  const changing = passages.filter((passage) => levelOf(passage) !== level);
  const changes = changing.map((passage) => changed(state, passage, level));
  return changing.length ? keptApart(state, changes, changing) : {};
}

export const setHeading = (level: number) => blockCommand((lines) => withLevel(lines, level));
