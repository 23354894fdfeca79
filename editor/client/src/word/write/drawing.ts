import { DIAGRAM_TITLE } from "../marks";
import type { Inline } from "./model";
import type { Picture } from "./resources";
import { element, SCHEMAS } from "./xml";

const TWIPS_PER_PIXEL = 15;
const EMU_PER_TWIP = 635;

export type PictureInline = Extract<Inline, { kind: "picture" }>;
export type Room = { width: number; height: number };

export const BLANK: Picture = {
  bytes: Uint8Array.from(
    atob("iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAAC0lEQVR4nGNgAAIAAAUAAXpeqz8AAAAASUVORK5CYII="),
    (character) => character.charCodeAt(0),
  ),
  format: "png",
  width: 1,
  height: 1,
};

/** A diagram's source, without its comments. */
export const diagramText = (source: string) => source.replace(/^[ \t]*%%(?!\{).*\n?/gm, "").trimEnd();

/** As large as the document asks, or else as the picture is, but no larger than the room. */
function sizeOf(inline: PictureInline, { width, height }: Picture, room: Room): { cx: number; cy: number } {
  const twips = (length: string) =>
    Number.parseFloat(length) * (length.endsWith("%") ? room.width / 100 : TWIPS_PER_PIXEL);
  const asked = [twips(inline.width) / width, twips(inline.height) / height].find((scale) => scale > 0);
  const scale = Math.min(asked ?? TWIPS_PER_PIXEL, room.width / width, room.height / height) * EMU_PER_TWIP;
  return { cx: Math.ceil(width * scale), cy: Math.ceil(height * scale) };
}

export function drawing(
  inline: PictureInline,
  picture: Picture,
  room: Room,
  id: number,
  relationship: string,
): string {
  const { source, alt, title } = inline;
  const size = sizeOf(inline, picture, room);
  const name = `Picture ${id}`;
  const about =
    source.kind === "diagram"
      ? { id, name, descr: diagramText(source.source), title: DIAGRAM_TITLE }
      : { id, name, descr: alt, title: title || undefined };
  return `<w:drawing><wp:inline distT="0" distB="0" distL="0" distR="0">${element("wp:extent", size)}${element("wp:docPr", about)}\
<wp:cNvGraphicFramePr><a:graphicFrameLocks noChangeAspect="1"/></wp:cNvGraphicFramePr>\
<a:graphic><a:graphicData uri="${SCHEMAS}/drawingml/2006/picture"><pic:pic>\
<pic:nvPicPr>${element("pic:cNvPr", { id, name })}<pic:cNvPicPr/></pic:nvPicPr>\
<pic:blipFill><a:blip r:embed="${relationship}"/><a:stretch><a:fillRect/></a:stretch></pic:blipFill>\
<pic:spPr><a:xfrm><a:off x="0" y="0"/>${element("a:ext", size)}</a:xfrm><a:prstGeom prst="rect"><a:avLst/></a:prstGeom></pic:spPr>\
</pic:pic></a:graphicData></a:graphic></wp:inline></w:drawing>`;
}
