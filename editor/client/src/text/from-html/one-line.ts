import type { Html, Nodes, PhrasingContent } from "mdast";

/** Written as it is. */
export const literal = (value: string): Html => ({ type: "html", value });

/** Blocks as one line, for a place that holds no more: a table's cell. */
export function asOneLine(nodes: Nodes[]): PhrasingContent[] {
  const lines: PhrasingContent[][] = [[]];
  function add(node: Nodes): void {
    if (node.type === "break") lines.push([]);
    else if (node.type === "code")
      lines.push(
        ...node.value.split("\n").map((value) => (value ? [{ type: "inlineCode" as const, value }] : [])),
        [],
      );
    else if (node.type === "footnoteDefinition") {
      lines.push([{ type: "text", value: `[^${node.identifier}]: ` }]);
      node.children.forEach(add);
    } else if (node.type === "list")
      for (const [index, item] of node.children.entries()) {
        lines.push([{ type: "text", value: node.ordered ? `${(node.start ?? 1) + index}. ` : "• " }]);
        item.children.forEach(add);
      }
    else if (/^(?:paragraph|heading|blockquote|table|tableRow|tableCell|thematicBreak)$/.test(node.type)) {
      if ("children" in node) node.children.forEach(add);
      lines.push([]);
    } else lines.at(-1)?.push(node as PhrasingContent);
  }
  nodes.forEach(add);
  return lines
    .filter((line) => line.some((node) => node.type !== "text" || node.value.trim()))
    .flatMap((line, index) => (index ? [literal("<br>"), ...line] : line));
}
