import type { Text } from "@codemirror/state";
import type { Reachable } from "../addresses";
import proseStyles from "../prose.css?text";
import type { Theme } from "../types";
import { dataAddress } from "./data-address";
import { fitToPaper } from "./fit";
import fitStyles from "./fit.css?text";
import { decoded, fetchImage, redrawn } from "./images";
import { mathsStyles } from "./maths-styles";
import pageStyles from "./page.css?text";
import { renderWhole } from "./whole";

const POLICY = "default-src 'none'; style-src 'unsafe-inline'; font-src data:; img-src data: https: http:";

/** Word processors and mail programs keep only the styles that are written on the elements. */
const PORTABLE_STYLES = {
  "pre, code, kbd": "font-family: Consolas, 'Courier New', monospace",
  pre: "white-space: pre; overflow-x: auto; background: #f5f3ee; padding: 8px",
  blockquote: "margin-left: 0; padding-left: 16px; border-left: 3px solid #ccc",
  "img.diagram": "max-width: 100%; height: auto",
  table: "border-collapse: collapse",
  "th, td": "border: 1px solid #ccc; padding: 4px 8px",
  ".alert-title": "display: block",
};

/** Where a page's pictures come from. */
export interface Sources {
  reachable: Reachable;
  /** Puts in those that are files of the project. */
  includePictures(article: HTMLElement): Promise<void>;
}

async function withPictures(doc: Text, theme: Theme, sources: Sources): Promise<HTMLElement> {
  const article = await renderWhole(doc, { reachable: sources.reachable, theme });
  await sources.includePictures(article);
  return article;
}

/** One file that needs no other: diagrams, images and the fonts of maths are embedded. */
export async function standalonePage(doc: Text, title: string, sources: Sources): Promise<string> {
  const article = await withPictures(doc, "either", sources);
  const maths = article.querySelector(".katex") ? await mathsStyles() : "";
  await fitToPaper(article);
  await Promise.all([...article.querySelectorAll("img")].map(embedImage));
  return page(article, title, `<style>${maths}${pageStyles}${proseStyles}${fitStyles}</style>`);
}

/** For a word processor to import. */
export async function portablePage(doc: Text, title: string, sources: Sources): Promise<string> {
  return page(await portableArticle(doc, sources), title, "");
}

/** For the clipboard, where a link within the document would become one to the editor's address. */
export async function pastablePage(doc: Text, title: string, sources: Sources): Promise<string> {
  const article = await portableArticle(doc, sources);
  for (const link of article.querySelectorAll("a[href^='#']")) link.replaceWith(...link.childNodes);
  // Its plain text is the source, which a paste into the editor should take instead.
  article.dataset.plainIsMarkdown = "true";
  return page(article, title, "");
}

/** Maths stays TeX, and diagrams become PNG. */
async function portableArticle(doc: Text, sources: Sources): Promise<HTMLElement> {
  const article = await withPictures(doc, "light", sources);
  article.querySelector(":scope > .front-matter")?.remove();
  for (const formula of article.querySelectorAll(".katex")) {
    const dollars = formula.closest(".katex-display") ? "$$" : "$";
    const numbers = [...formula.querySelectorAll(".equation-number")].map(
      ({ textContent }) => ` ${textContent}`,
    );
    formula.replaceWith(dollars + formula.querySelector("annotation")?.textContent + dollars, ...numbers);
  }
  for (const box of article.querySelectorAll("input")) box.replaceWith(box.defaultChecked ? "☑ " : "☐ ");
  for (const label of article.querySelectorAll(".note-label"))
    label.nextElementSibling?.firstElementChild?.prepend(label, ". ");
  await Promise.all([...article.querySelectorAll<HTMLImageElement>("img.diagram")].map(rasterise));
  for (const [selector, style] of Object.entries(PORTABLE_STYLES)) {
    for (const element of article.querySelectorAll(selector)) {
      element.setAttribute("style", `${element.getAttribute("style") ?? ""}${style};`);
    }
  }
  return article;
}

function page(article: HTMLElement, title: string, styles: string): string {
  const titleElement = Object.assign(document.createElement("title"), { textContent: title });
  return `<!doctype html>
<html>
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
${titleElement.outerHTML}
${styles}
</head>
<body>
${article.outerHTML}
</body>
</html>
`;
}

/** A host that does not let pages read its images keeps them: the file then holds their addresses. */
async function embedImage(image: HTMLImageElement): Promise<void> {
  if (!image.src.startsWith("http")) return;
  const blob = await fetchImage(image.src);
  if (blob) image.src = await dataAddress(blob);
}

async function rasterise(diagram: HTMLImageElement): Promise<void> {
  const image = await decoded(diagram.src);
  diagram.src = await dataAddress(await redrawn(image, diagram.width * 2, diagram.height * 2));
}
