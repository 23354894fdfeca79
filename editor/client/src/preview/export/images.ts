const TIMEOUT_MS = 10_000;

/** Null if its host fails, redirects, or does not let pages read it. The caller must have the writer's consent. */
export async function fetchImage(address: string): Promise<Blob | null> {
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  const options = { credentials: "omit", referrerPolicy: "no-referrer", redirect: "error", signal } as const;
  const blob = await fetch(address, options)
    .then((reply) => (reply.ok ? reply.blob() : null))
    .catch(() => null);
  return blob?.type.startsWith("image/") ? blob : null;
}

export async function decoded(src: string): Promise<HTMLImageElement> {
  const image = Object.assign(new Image(), { src });
  await image.decode();
  return image;
}

/** On white, since whoever receives it may read on a dark page. */
export function redrawn(
  image: CanvasImageSource,
  width: number,
  height: number,
  type = "image/png",
): Promise<Blob> {
  const canvas = new OffscreenCanvas(width, height);
  const context = canvas.getContext("2d") as OffscreenCanvasRenderingContext2D;
  context.fillStyle = "#fff";
  context.fillRect(0, 0, width, height);
  context.drawImage(image, 0, 0, width, height);
  return canvas.convertToBlob({ type });
}
