import { Text } from "@codemirror/state";
import { wholeText } from "../../src/preview/edits";
import { MarkdownDocument } from "../../src/preview/markdown/document";
import { frontMatterEnd } from "../../src/text/front-matter";

export const textOf = (source: string) => Text.of(source.split("\n"));

export function opened(doc: Text): MarkdownDocument {
  const document = new MarkdownDocument();
  document.update(wholeText(doc), frontMatterEnd(doc));
  return document;
}

export const withoutMarks = (html: string) =>
  html.replace(/ (?:data-at="\d+"|dir="auto"|data-embed="\d+")/g, "");

export function htmlOf(source: string): string {
  return withoutMarks([...opened(textOf(source)).renderAll()].map(({ html }) => html).join(""));
}

export const lines = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => `${line(index)}\n`).join("");
