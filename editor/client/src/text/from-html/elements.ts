// Reading and making the elements of an HTML tree.
import type { Element, ElementContent, Nodes, Parents, Properties } from "hast";

export function element(tagName: string, children: ElementContent[], properties: Properties = {}): Element {
  return { type: "element", tagName, properties, children };
}

export function isTag(node: Nodes | undefined, names: RegExp): node is Element & { tagName: string & {} } {
  return node?.type === "element" && names.test(node.tagName);
}

export const classesOf = ({ properties }: Element) => [properties.className ?? []].flat().join(" ");

/** What the element's own style says of a property, or "" if nothing. */
export function styleOf({ properties: { style } }: Element, property: string): string {
  const declarations = String(style ?? "").split(";");
  const last = declarations.findLast((each) => each.trimStart().toLowerCase().startsWith(`${property}:`));
  return (last?.slice(last.indexOf(":") + 1) ?? "").replace("!important", "").trim().toLowerCase();
}

/** Every element inside, in the order of the text. */
export function elementsIn(parent: Parents, found: Element[] = []): Element[] {
  for (const child of parent.children) {
    if (child.type !== "element") continue;
    found.push(child);
    elementsIn(child, found);
  }
  return found;
}

export function textIn(node: Nodes): string {
  return node.type === "text" ? node.value : "children" in node ? node.children.map(textIn).join("") : "";
}

export const isBlank = (node: Nodes) => node.type === "text" && !node.value.trim();

/** Puts what `change` gives in the place of each element, from the inside out. Undefined leaves it. */
export function rewrite(parent: Element, change: (node: Element) => ElementContent[] | undefined): void {
  parent.children = parent.children.flatMap((child) => {
    if (child.type !== "element") return child;
    rewrite(child, change);
    return change(child) ?? child;
  });
}
