// An embedded image is thousands of tokens that no model can read or repeat. So agents read a short stand-in
// (`OMITTED-<hash>`) in place of its base64 data, and the data is put back when they write the stand-in.
import type { Text } from "@codemirror/state";
import { Recent } from "../base/recent";
import { ToolError } from "../protocol/errors";
import { hashString } from "./hash";
import type { Span } from "./literal";

const OPENING = ";base64,";
const IMAGE = /(data:image\/[\w.+-]{1,30};base64,)([A-Za-z0-9+/=]{200,})/g;
const STAND_IN = /(?<=;base64,)OMITTED-[0-9a-f]*/g;
const REMEMBERED_IMAGES = 200;

/** The data behind recent stand-ins, since an agent may delete an image in one call and put it back in the next. */
const images = new Recent<string, string>(REMEMBERED_IMAGES);

const nameOf = (data: string) => `OMITTED-${hashString(data)}`;

function standInFor(_image: string, opening: string, data: string): string {
  const name = nameOf(data);
  images.set(name, data);
  return opening + name;
}

export function imagesIn(text: string): Iterable<RegExpExecArray> {
  return text.includes(OPENING) ? text.matchAll(IMAGE) : [];
}

function imageAround(doc: Text, position: number): Span | undefined {
  const line = doc.lineAt(position);
  for (const { index, 0: image } of imagesIn(line.text)) {
    const from = line.from + index;
    if (from < position && position < from + image.length) return { from, to: from + image.length };
  }
}

/** Widens a span that cuts an image, whose stand-in would otherwise stand for a broken one. */
export function wholeImages(doc: Text, { from, to }: Span): Span {
  return { from: imageAround(doc, from)?.from ?? from, to: imageAround(doc, to)?.to ?? to };
}

export function withStandIns(text: string): string {
  return text.includes(OPENING) ? text.replace(IMAGE, standInFor) : text;
}

function findIn(doc: Text, name: string): string {
  for (const line of doc.iterLines()) {
    for (const [, , data = ""] of imagesIn(line)) if (nameOf(data) === name) return data;
    // The document may really contain this text, which is then no stand-in.
    if (line.match(STAND_IN)?.includes(name)) return name;
  }
  throw new ToolError(
    "INVALID_REQUEST",
    `${name} stands for no image of this document, so nothing changed. Copy the image's stand-in exactly as you read it.`,
  );
}

/** Puts the image data back in place of each stand-in. Throws if one stands for no known image. */
export function withImages(text: string, doc: Text): string {
  return text.includes(OPENING)
    ? text.replace(STAND_IN, (name) => images.get(name) ?? findIn(doc, name))
    : text;
}
