// Why a file can't be opened, and the limits that keep any file from using up the tab's memory.
import { DOCUMENT_LIMIT } from "../../text/size";

const MB = 2 ** 20;

export const LIMITS = {
  fileBytes: 100 * MB,
  files: 20_000,
  /** XML is read as it is unpacked and never held, so this bounds time. */
  xmlBytes: 200 * MB,
  pictureBytes: 150 * MB,
  /** Of one tag, or of the text between two. */
  tagLength: 12 * MB,
  depth: 200,
  /** Those of one paragraph or table, and of the styles, notes and comments. */
  heldElements: 1_000_000,
  /** Paragraphs, cells and stretches of text. */
  pieces: 1_000_000,
};

/** Its message is a whole sentence for the writer. */
export class Refusal extends Error {}

export const damaged = (cause: string) =>
  new Refusal(`It is damaged: ${cause}. Word may be able to repair it, or ask for another copy.`);

export const overSize = (what: string, bytes: number) => new Refusal(`${what} over ${bytes / MB} MB.`);

export const tooLong = () =>
  new Refusal(`It is too long: a document holds up to ${DOCUMENT_LIMIT} of text. Split it in Word first.`);

export const otherFormat = (kind: string) =>
  new Refusal(`It is ${kind}. Open it in Word or LibreOffice, and save it as a .docx.`);

export const PASSWORD = "It has a password. Open it in Word, and save a copy without one.";

const asLatin = (bytes: Uint8Array) => new TextDecoder("latin1").decode(bytes);

/** Office's older container, which also wraps an encrypted .docx. It names its parts in UTF-16. */
function whyCompoundFile(bytes: Uint8Array): Refusal {
  const names = new TextDecoder("utf-16le").decode(bytes);
  if (names.includes("EncryptedPackage")) return new Refusal(PASSWORD);
  if (names.includes("WordDocument")) return otherFormat("in the old format of Word 97–2003 (.doc)");
  return new Refusal("It is an old Office file, but no Word document.");
}

/** For a file that is no zip, as every .docx is. */
export function refuseOtherFormats(bytes: Uint8Array): void {
  const start = asLatin(bytes.subarray(0, 8));
  if (start.startsWith("PK")) return;
  if (!start) throw new Refusal("It is empty.");
  if (start.startsWith("ÐÏ\x11à")) throw whyCompoundFile(bytes);
  if (start.startsWith("{\\rtf")) throw otherFormat("in Rich Text Format (.rtf)");
  if (/^\s*(?:<|MIME-|Date:|From:)/.test(new TextDecoder().decode(bytes.subarray(0, 64))))
    throw otherFormat("a web page or XML under a Word file's name");
  if (start.startsWith("%PDF")) throw new Refusal("It is a PDF, not a Word document.");
  throw new Refusal("It is no Word document, whatever its name says.");
}
