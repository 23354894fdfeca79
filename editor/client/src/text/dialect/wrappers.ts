// A wrapper is a pair of marks with blocks between them: two `:::` fences, or HTML tags such as `<details>` and
// `</details>`.
import type { Token } from "markdown-it";
import { reader } from "./index";

/** The HTML containers that must have a closing tag. A capitalised name is an MDX component, which must too. */
const ELEMENT =
  /^(?:article|aside|blockquote|center|details|div|dl|figure|footer|header|main|nav|ol|section|table|ul)$/i;
const COMPONENT = /^[A-Z][a-z]/;
const TAG =
  /<!--.*?-->|<(script|style|textarea)\b.*?<\/\1>|<(\/?)([a-z][\w.-]*)((?:\s(?:[^<>"]|"[^"]*")*)?)>/gis;
const MAY_HAVE_WRAPPER = /:::|<\/?[a-z]/i;

export interface WrapperMark {
  /** `:::`, or a tag's name. */
  name: string;
  opens: boolean;
}

export function wrapperTagsIn(html: string): WrapperMark[] {
  return [...html.matchAll(TAG)].flatMap(([, , slash, name = "", attributes = ""]) => {
    if (attributes.endsWith("/")) return [];
    if (ELEMENT.test(name)) return { name: name.toLowerCase(), opens: !slash };
    return COMPONENT.test(name) ? { name, opens: !slash } : [];
  });
}

function marksOf({ type, content, children }: Token): WrapperMark[] {
  if (type.startsWith("colons_")) return [{ name: ":::", opens: type === "colons_start" }];
  if (type === "html_block") return wrapperTagsIn(content);
  const tags = children?.flatMap((child) =>
    child.type === "html_inline" ? wrapperTagsIn(child.content) : [],
  );
  // A paragraph may end with a closing tag, but an opening one in it is likelier prose, as in "List<Item>".
  return unpaired(tags ?? []).filter(({ opens }) => !opens);
}

/** In order, each mark that has no partner among these. */
export function unpaired<Each extends WrapperMark>(marks: Each[]): Each[] {
  const left = new Set(marks);
  for (const pair of pairsOf(marks)) for (const mark of pair) left.delete(mark);
  return [...left];
}

/** A closing mark pairs with the latest open one of its name. */
export function pairsOf<Each extends WrapperMark>(marks: Each[]): Array<[Each, Each]> {
  const open = new Map(marks.map(({ name }) => [name, [] as Each[]]));
  return marks.flatMap((mark): Array<[Each, Each]> => {
    if (mark.opens) open.get(mark.name)?.push(mark);
    const opening = !mark.opens && open.get(mark.name)?.pop();
    return opening ? [[opening, mark]] : [];
  });
}

/** The wrapper marks in a text, made of whole blocks, that have no partner within it. */
export function unpairedMarksIn(text: string): WrapperMark[] {
  return MAY_HAVE_WRAPPER.test(text) ? unpaired(reader.parse(text, {}).flatMap(marksOf)) : [];
}
