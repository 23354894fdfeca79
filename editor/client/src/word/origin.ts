// How a Word file says which texts it was made from. It holds IDs and hashes, and never a text or a path.

/** One of the documents in a file. */
export interface Origin {
  documentId: string;
  /** The hash of its Markdown as the file reads with every tracked change accepted. */
  accepted: string;
  /** The same with every one rejected. */
  rejected: string;
}

const NAME = "TablaCognita";
const VALUE = /^1 (\S+) ([\da-f]+) ([\da-f]+)$/;

/** Each document has a property of its own, because Word cuts a value off at 255 characters. */
const propertyName = (index: number) => (index ? `${NAME}${index + 1}` : NAME);

/** The file's custom properties, as names and values. */
export function originProperties(origins: Origin[]): Array<[string, string]> {
  return origins.map(({ documentId, accepted, rejected }, index) => [
    propertyName(index),
    `1 ${documentId} ${accepted} ${rejected}`,
  ]);
}

/** In the file's order. Empty for a file that was not exported from here. */
export function originsIn(properties: ReadonlyMap<string, string>): Origin[] {
  const origins: Origin[] = [];
  for (;;) {
    const [, documentId, accepted = "", rejected = ""] =
      VALUE.exec(properties.get(propertyName(origins.length)) ?? "") ?? [];
    if (!documentId) return origins;
    origins.push({ documentId, accepted, rejected });
  }
}

/** The bookmark in the first paragraph of each document. Word hides one that starts with an underscore. */
export const startBookmark = (index: number) => `_${NAME}_${index + 1}`;
