import { MAX_DOCUMENT_BYTES } from "../../protocol/generated";
import { type DecodedText, decode } from "../../text/encoding";
import { DOCUMENT_LIMIT } from "../../text/size";
import type { Dialogs } from "../dialogs";

export function refuseIfTooLarge(name: string, bytes: number): void {
  if (bytes <= MAX_DOCUMENT_BYTES) return;
  const size = (Math.ceil((bytes / 2 ** 20) * 10) / 10).toLocaleString("en");
  throw new Error(`“${name}” is ${size} MB, and a document can be ${DOCUMENT_LIMIT} at most.`);
}

/** A file's text. If it is not Unicode the writer picks its encoding, and null means that they gave up. */
export async function decodeFile(dialogs: Dialogs, name: string, file: Blob): Promise<DecodedText | null> {
  refuseIfTooLarge(name, file.size);
  const bytes = new Uint8Array(await file.arrayBuffer());
  return decode(bytes) ?? (await import("./encoding-picker")).pickEncoding(dialogs, name, bytes);
}
