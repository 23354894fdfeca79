import type { Picture } from "../read";

const SIDE = 48;
/** Out of 255, in any colour of any spot. */
const MOST_DIFFERENCE = 24;

async function thumbnail({ bytes, type }: Picture): Promise<Uint8ClampedArray> {
  const image = await createImageBitmap(new Blob([bytes], { type }), {
    resizeWidth: SIDE,
    resizeHeight: SIDE,
    resizeQuality: "high",
  });
  const context = new OffscreenCanvas(SIDE, SIDE).getContext("2d") as OffscreenCanvasRenderingContext2D;
  context.fillStyle = "white";
  context.fillRect(0, 0, SIDE, SIDE);
  context.drawImage(image, 0, 0);
  return context.getImageData(0, 0, SIDE, SIDE).data;
}

/** Word compresses large pictures as it saves, which is no edit. Gives the one of `known` that `picture` is a copy of. */
export async function originalOf(picture: Picture, known: Picture[]): Promise<Picture | undefined> {
  const spots = known.length ? await thumbnail(picture).catch(() => null) : null;
  for (const each of spots ? known : []) {
    const others = await thumbnail(each);
    if (spots?.every((value, index) => Math.abs(value - (others[index] as number)) <= MOST_DIFFERENCE))
      return each;
  }
  return undefined;
}
