const KEEP_URL_MS = 60_000;

export function download(name: string, content: BlobPart, type = "text/markdown"): void {
  const href = URL.createObjectURL(new Blob([content], { type }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_URL_MS);
}
