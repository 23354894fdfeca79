import { utf16fromStringLoose } from "@exodus/bytes/utf16.js";
import type { Charset, DecodedText, EncodedText, Encoding } from "./charsets";

const MARKED: Encoding[] = ["utf-8-bom", "utf-16le", "utf-16be"];

export const charsetOf = (encoding: Encoding): Charset => encoding.replace(/(-no)?-bom$/, "") as Charset;

export const isUnicode = (charset: Charset): boolean => charset.startsWith("utf-");

/** Null if the bytes are not valid in that character set. */
export function decodeUnicode(bytes: Uint8Array, charset: Charset): DecodedText | null {
  try {
    const text = new TextDecoder(charset, { fatal: true, ignoreBOM: true }).decode(bytes);
    const marked = MARKED.find((encoding) => charsetOf(encoding) === charset);
    if (marked && text.startsWith("\uFEFF")) return { text: text.slice(1), encoding: marked };
    return {
      text,
      encoding: charset === "utf-16le" || charset === "utf-16be" ? `${charset}-no-bom` : "utf-8",
    };
  } catch {
    return null;
  }
}

/** The character set that a byte order mark names, or else UTF-8. */
export function declaredCharset([first, second]: Uint8Array): Charset {
  if (first === 0xff && second === 0xfe) return "utf-16le";
  return first === 0xfe && second === 0xff ? "utf-16be" : "utf-8";
}

/**
 * The text of UTF-8, or of UTF-16 with a byte order mark. Null if only the writer can tell the encoding.
 * A NUL is a sign of a binary file, or of UTF-16 without its mark.
 */
export function decode(bytes: Uint8Array): DecodedText | null {
  const decoded = decodeUnicode(bytes, declaredCharset(bytes));
  return decoded?.text.includes("\0") ? null : decoded;
}

/**
 * Decodes a file that was in the encoding `known` when last read, allowing that it has since been converted to
 * Unicode.
 */
export async function decodeAgain(bytes: Uint8Array, known: Encoding): Promise<DecodedText | null> {
  const charset = charsetOf(known);
  const decodeAs = isUnicode(charset) ? decodeUnicode : (await import("./legacy-encoding")).decodeLegacy;
  const [unicode, asKnown] = [decode(bytes), decodeAs(bytes, charset)];
  const kept = asKnown?.encoding === known ? asKnown : null;
  return unicode && unicode.text !== kept?.text ? unicode : kept;
}

export async function encode({ text, encoding }: DecodedText): Promise<EncodedText> {
  const charset = charsetOf(encoding);
  if (!isUnicode(charset)) return (await import("./legacy-encoding")).encodeLegacy(text, charset);
  const marked = MARKED.includes(encoding) ? `\uFEFF${text}` : text;
  if (charset === "utf-8") return { bytes: new TextEncoder().encode(marked) };
  if (charset === "utf-16le") return { bytes: utf16fromStringLoose(marked, "uint8-le") };
  return { bytes: utf16fromStringLoose(marked, "uint8-be") };
}
