// HTML from the web or a word processor, as Markdown: `readHtml`, then `placePictures`, then `writeMarkdown`.
// It is large, so load it on demand.
export { placePictures } from "./pictures";
export { asOneLine, readHtml } from "./read";
export { writeMarkdown } from "./write";
