// Pasted blocks have to suit their place: a sentence, a list, a quotation or a table's cell.
import type { EditorState } from "@codemirror/state";
import type { Remote } from "comlink";
import type { Root, RootContent } from "mdast";
import type { Converter } from "../../text/from-html/converter";
import { asOneLine } from "../../text/from-html/one-line";
import { isBlank } from "../../view/markdown/margin";
import { tableCursor } from "../../view/markdown/tables/find";
import { inOneCell } from "../../view/markdown/tables/paste";

/** The marks of the quotations and list items that a line is in, and the last item's own. */
const CONTAINERS = /^(?:[ \t>]|(?<item>(?:(?<bullet>[-+*])|(?<number>\d{1,9})[.)]) +(?:\[[ xX]\] )?))*/;

/** Browsers copy a few words of a heading or an item with that block around them. */
function wordsAlone([block, ...others]: RootContent[]): RootContent[] | undefined {
  if (others.length || !block) return undefined;
  if (block.type === "heading" || block.type === "paragraph")
    return [{ type: "paragraph", children: block.children }];
  return /^list/.test(block.type) && "children" in block ? wordsAlone(block.children) : undefined;
}

/** The text to put in place of the selection. `plain` shows whether the copy had a space at either end. */
export async function fitted(
  tree: Root,
  plain: string,
  state: EditorState,
  writeMarkdown: Remote<Converter>["writeMarkdown"],
): Promise<string> {
  const { doc, selection } = state;
  const { from, to } = selection.main;
  const [line, lastLine] = [doc.lineAt(from), doc.lineAt(to)];
  const write = (children: RootContent[], bullet?: string) =>
    writeMarkdown({ ...tree, children }, bullet as "-");
  const spaced = (text: string) => (/^ \S/.test(plain) ? " " : "") + text + (/\S $/.test(plain) ? " " : "");

  if (tableCursor(state) && line.from < from && from < line.to)
    return spaced(inOneCell(await write([{ type: "paragraph", children: asOneLine(tree.children) }])));

  const before = state.sliceDoc(line.from, from);
  const match = CONTAINERS.exec(before) as RegExpExecArray;
  const [marks, { item = "", bullet, number } = {}] = [match[0], match.groups];
  const [hasWordsBefore, hasWordsAfter] = [
    before.length > marks.length,
    Boolean(state.sliceDoc(to, lastLine.to).trim()),
  ];
  const blocks = ((hasWordsBefore || hasWordsAfter) && wordsAlone(tree.children)) || tree.children;
  const [first, last] = [blocks[0], blocks.at(-1)];
  const continued = (text: string, lead: string) => {
    const indent = lead.replace(/\[[ xX]\] $/, "").replace(/[^>\t]/g, " ");
    return text.replace(/\n(?=(\n|))/g, (_, isEmpty) => `\n${isEmpty ? indent.trimEnd() : indent}`);
  };
  if (blocks.length === 1 && first?.type === "paragraph") {
    const text = continued(await write(blocks), marks);
    return hasWordsBefore || hasWordsAfter ? spaced(text) : text;
  }

  // A list that is pasted into an item carries on that item's list.
  if (item && marks.endsWith(item) && first?.type === "list" && blocks.length === 1 && !hasWordsAfter) {
    const start = Number(number ?? 0) + Number(hasWordsBefore);
    const text = await write([{ ...first, ordered: !bullet, start }], bullet);
    const ownMark = item.includes("[") ? /^\S+ (?:\[[ x]\] )?/ : /^\S+ /;
    return continued(hasWordsBefore ? `\n${text}` : text.replace(ownMark, ""), marks.slice(0, -item.length));
  }

  const touchesAbove = !item && line.number > 1 && !isBlank(doc.line(line.number - 1).text);
  const touchesBelow = !item && lastLine.number < doc.lines && !isBlank(doc.line(lastLine.number + 1).text);
  const opening = first?.type === "paragraph" ? "" : hasWordsBefore ? "\n\n" : touchesAbove ? "\n" : "";
  // Words typed right after a table or a fence would become part of it.
  const isClosed = /^(?:table|code|thematicBreak)$/.test(last?.type ?? "");
  const needsRoom = last?.type !== "paragraph" && (hasWordsAfter || (isClosed && to === doc.length));
  const closing = needsRoom ? "\n\n" : last?.type !== "paragraph" && touchesBelow ? "\n" : "";
  return continued(opening + (await write(blocks)) + closing, marks);
}
