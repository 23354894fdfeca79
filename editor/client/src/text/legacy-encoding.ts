// The encodings other than UTF-8 and UTF-16. Few files need them, so they are loaded on demand.
import { createSinglebyteDecoder, createSinglebyteEncoder } from "@exodus/bytes/single-byte.js";
import { type Charset, type DecodedText, type EncodedText, MULTI_BYTE } from "./charsets";

/** Null if the bytes are not valid in that character set. */
export function decodeLegacy(bytes: Uint8Array, charset: Charset): DecodedText | null {
  try {
    // Some releases of Chrome and Node get windows-1252 wrong.
    const text =
      charset in MULTI_BYTE
        ? new TextDecoder(charset, { fatal: true }).decode(bytes)
        : createSinglebyteDecoder(charset)(bytes);
    return { text, encoding: charset };
  } catch {
    return null;
  }
}

export async function encodeLegacy(text: string, charset: Charset): Promise<EncodedText> {
  const encoder =
    charset in MULTI_BYTE
      ? (await import("@exodus/bytes/multi-byte.js")).createMultibyteEncoder(charset)
      : createSinglebyteEncoder(charset);
  const fits = (character: string) => {
    try {
      // Some encoders write a look-alike, such as a backslash for ¥.
      return decodeLegacy(encoder(character), charset)?.text === character;
    } catch {
      return false;
    }
  };
  const unfit = [...new Set(text.match(/\P{ASCII}/gu))].find((character) => !fits(character));
  return unfit ? { bytes: new TextEncoder().encode(text), unfit } : { bytes: encoder(text) };
}
