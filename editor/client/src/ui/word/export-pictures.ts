// Gets each picture that an export shows, in a format that Word does.
import { pause } from "../../base/slices";
import type { LinkScope } from "../../links/scope";
import { allowedAddress, type Reachable } from "../../preview/addresses";
import { dataAddress } from "../../preview/export/data-address";
import { decoded, fetchImage, redrawn } from "../../preview/export/images";
import type { Needs, Picture } from "../../word/write";
import { addressOf } from "../../word/write/resources";
import { fromDataAddress } from "../paste/carried-pictures";

/** A drawing gets this many pixels for each of its own, so that it prints sharply. */
const SHARPNESS = 3;
const LONGEST_SIDE = 4096;
/** What a browser gives an SVG that states no size. */
const USUAL_SIZE = { width: 300, height: 150 };
/** A file's name may not tell the truth. */
const SIGNATURES = [
  ["\x89PNG", "png"],
  ["\xff\xd8\xff", "jpeg"],
  ["GIF8", "gif"],
] as const;
const HEADER_BYTES = 4096;

type Wanted = Needs["pictures"][number];

/** Gives the reason if it can't be had. */
export async function pictureFor(
  wanted: Wanted,
  scope: LinkScope,
  reachable: Reachable,
): Promise<Picture | string> {
  if (wanted.kind === "diagram")
    return diagram(wanted.source).catch(() => "A diagram could not be drawn, so it shows as its source.");
  const name = wanted.address.startsWith("data:") ? "An embedded picture" : `The picture “${wanted.address}”`;
  try {
    const file = await fileOf(wanted, scope, reachable);
    return typeof file === "string" ? `${name} ${file}.` : await forWord(file);
  } catch {
    return `${name} could not be read.`;
  }
}

async function fileOf(
  wanted: Wanted & { kind: "picture" },
  scope: LinkScope,
  reachable: Reachable,
): Promise<Blob | string> {
  const [embedded, local] = [fromDataAddress(wanted.address), addressOf(wanted)];
  if (embedded) return embedded;
  if (local) {
    const path = scope.picturePath(local);
    return (path && (await scope.readPicture(path))) || "was not found";
  }
  const address = allowedAddress(wanted.address, reachable);
  if (!address) return "is not on a site whose images you have allowed";
  return (await fetchImage(address)) ?? "could not be copied from its site";
}

async function diagram(source: string): Promise<Picture> {
  const { prepare, draw } = await import("../../preview/renderers");
  const embed = { kind: "diagram", source, variant: "" } as const;
  await prepare([embed], "light");
  // Drawing holds the page, so each diagram has a turn of its own.
  await pause();
  const page = new DOMParser().parseFromString(draw(embed, "light") ?? "", "text/html");
  const { src, width, height } = page.querySelector("img") as HTMLImageElement;
  return converted(await decoded(src), { width, height }, SHARPNESS, "png");
}

async function forWord(file: Blob): Promise<Picture> {
  if (file.type === "image/svg+xml") {
    const image = await decoded(await dataAddress(file));
    return converted(image, image.width && image.height ? image : USUAL_SIZE, SHARPNESS, "png");
  }
  const [image, bytes] = [await createImageBitmap(file), new Uint8Array(await file.arrayBuffer())];
  const header = String.fromCharCode(...bytes.subarray(0, HEADER_BYTES));
  const format = SIGNATURES.find(([start]) => header.startsWith(start))?.[1];
  try {
    // A camera's notes may say to turn the photo, which Word does not always do.
    if (format && !header.includes("Exif\0"))
      return { bytes, format, width: image.width, height: image.height };
    return await converted(image, image, 1, format === "jpeg" ? format : "png");
  } finally {
    image.close();
  }
}

async function converted(
  image: CanvasImageSource,
  { width, height }: Pick<Picture, "width" | "height">,
  sharpness: number,
  format: Picture["format"],
): Promise<Picture> {
  const scale = Math.min(sharpness, LONGEST_SIDE / Math.max(width, height));
  const file = await redrawn(image, Math.ceil(width * scale), Math.ceil(height * scale), `image/${format}`);
  return { bytes: new Uint8Array(await file.arrayBuffer()), format, width, height };
}
