// What the page says about the things that Markdown has no way to hold.
import type { Loss } from "./model";

const many = (count: number, thing: string) => `${count} ${thing}${count === 1 ? "" : "s"}`;

/** Content comes before looks. */
const SENTENCES: Record<Loss, (count: number) => string> = {
  parts: () => "Parts that the file names but lacks, such as its styles or notes. It may be damaged",
  charts: (count) => many(count, "chart"),
  smartArt: (count) => many(count, "SmartArt diagram"),
  objects: (count) => `${many(count, "embedded object")}, such as a spreadsheet or an old-style equation`,
  insertedFiles: (count) =>
    `${many(count, "inserted file")}, which Word takes in when it next saves the document`,
  pictures: (count) => `${many(count, "picture")} that browsers can't show, such as EMF or TIFF`,
  linkedPictures: (count) => `${many(count, "picture")} that the file only links to`,
  cropping: (count) => `The cropping of ${many(count, "picture")}: the parts that were cut off show again`,
  shapes: (count) => many(count, "drawn shape"),
  symbols: () => "Some signs from symbol fonts, which show as \ufffd",
  headers: () => "Headers and footers",
  pageNumbers: () => "The page numbers in the table of contents",
  textBoxes: () => "The positions of text boxes: their text follows the paragraph that held them",
  mergedCells: () => "Merged cells: their text is in the first cell",
  nestedTables: () => "Tables within tables: their rows are lines of the outer cell",
  headingNumbers: () => "The automatic numbers of headings",
  listNumbers: () => "List numbers such as a), iv. or 2.1, which are now 1, 2, 3",
  innerLinks: () => "Links to places other than headings: their words stay",
  links: () => "Links to scripts, or to files on the author's computer: their words stay",
  underline: () => "Underlining",
  colour: () => "Text colours",
};

export function describeLosses(found: Map<Loss, number>, more: Loss[]): string[] {
  const counts = new Map(found);
  for (const loss of more) counts.set(loss, (counts.get(loss) ?? 0) + 1);
  return Object.entries(SENTENCES).flatMap(([loss, say]) => {
    const count = counts.get(loss as Loss);
    return count ? say(count) : [];
  });
}
