// Word's footnotes and endnotes. A citation links to "#_ftn1", and its note starts with a link back to "#_ftnref1".
import type { Element } from "hast";
import { element, elementsIn, rewrite, styleOf } from "./elements";

const CITATION = /#_((?:ftn|edn)\d+)$/;
const LINK_BACK = /#_(?:ftn|edn)ref\d+$/;

const isNote = (node: Element) => /^(?:foot|end)note$/.test(styleOf(node, "mso-element"));

/** Gives each a number after `lastUsed`. A citation whose note was not copied stays as it is. */
export function retagFootnotes(body: Element, lastUsed: number): void {
  const notes = elementsIn(body).filter(isNote);
  const labels = new Map(notes.map(({ properties }, index) => [properties.id, String(lastUsed + index + 1)]));
  if (!notes.length) return;
  rewrite(body, (node) => {
    const { tagName, properties, children } = node;
    if (isNote(node)) return [element("note", children, { label: labels.get(properties.id) })];
    // The list of notes has a rule above it.
    if (/^(?:foot|end)note-list$/.test(styleOf(node, "mso-element")))
      return children.filter((child) => child.type === "element" && child.tagName === "note");
    if (tagName !== "a") return undefined;
    if (LINK_BACK.test(String(properties.href))) return [];
    const label = labels.get(CITATION.exec(String(properties.href))?.[1]);
    return label ? [element("citation", [{ type: "text", value: label }], { label })] : undefined;
  });
}
