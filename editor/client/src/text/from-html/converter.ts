// HTML from the web or a word processor, as Markdown: `readHtml`, then `placePictures`, then `writeMarkdown`.
// A long text takes seconds, so the page runs this in a worker.
import { serve } from "../../base/threads";
import { readHtml } from "./read";
import { writeMarkdown } from "./write";

const converter = { readHtml, writeMarkdown };
export type Converter = typeof converter;

serve(converter);
