import fc from "fast-check";
import { strToU8, zipSync } from "fflate";
import { expect, test } from "vitest";
import { readDocx } from "../../src/word/read";
import { LIMITS, Refusal } from "../../src/word/read/refusals";
import { docx, item, p, row, table } from "./read-support";

const compound = (part) =>
  Buffer.concat([Buffer.from("d0cf11e0a1b11ae1", "hex"), Buffer.alloc(504), Buffer.from(part, "utf16le")]);
const zipOf = (...paths) => zipSync(Object.fromEntries(paths.map((path) => [path, strToU8("<a/>")])));

/** Makes the zip's list say that each part has this size. */
function claiming(size, zip) {
  const bytes = Buffer.from(zip);
  for (let at = bytes.indexOf("word/document.xml"); at >= 0; at = bytes.indexOf("word/document.xml", at + 1))
    if (bytes.readUInt32LE(Math.max(0, at - 46)) === 0x02014b50) bytes.writeUInt32LE(size, at - 22);
  return bytes;
}

test.each([
  ["has a password", () => compound("EncryptedPackage")],
  ["Word 97–2003", () => compound("WordDocument")],
  ["Rich Text", () => strToU8("{\\rtf1 a}")],
  ["a web page", () => strToU8("\ufeff\r\n<html>")],
  ["OpenDocument", () => zipOf("mimetype", "content.xml")],
  ["Excel", () => zipOf("xl/workbook.xml")],
  ["no Word document in it", () => zipOf("a.txt")],
  ["whatever its name says", () => strToU8("# Text")],
  ["is empty", () => new Uint8Array()],
  ["cut short", () => docx(p("a")).slice(0, -60)],
  ["not well-formed", () => docx("<w:p>")],
  ["document type", () => docx(p("a"), { rewrite: (xml) => `<!DOCTYPE a [<!ENTITY a "b">]>${xml}` })],
  ["nest over 200 deep", () => docx("<w:sdt>".repeat(300) + "</w:sdt>".repeat(300))],
  ["over 100 MB", () => new Uint8Array(LIMITS.fileBytes + 1)],
  ["text is over 200 MB", () => claiming(2 ** 30, docx(p("a")))],
  ["can't be unpacked", () => claiming(10, docx(p("a".repeat(1e6))))],
  ["up to 10 MB", () => docx(p("a".repeat(13 * 2 ** 20)))],
  [
    "up to 10 MB",
    () =>
      docx('<w:p><w:hyperlink r:id="a"><w:r><w:t>a</w:t></w:r></w:hyperlink></w:p>'.repeat(100), {
        links: [["a", "hyperlink", `https://${"a".repeat(1e6)}`]],
      }),
  ],
])(
  "a refusal says: %s",
  async (cause, file) => {
    await expect(readDocx(new Uint8Array(file()))).rejects.toThrow(cause);
  },
  30_000,
);

test("a file with a wrong byte gives the same words, or is refused with a reason", async () => {
  const file = docx(item("a", 1) + table(row(["b", "c"])));
  const check = async (at, flipped) => {
    const result = await readDocx(file.with(at, file[at] ^ flipped)).catch((error) => error);
    if (!(result instanceof Refusal)) expect(result.before.match(/\w+/g)).toEqual(["a", "b", "c"]);
  };
  await fc.assert(fc.asyncProperty(fc.nat(file.length - 1), fc.integer({ min: 1, max: 255 }), check), {
    seed: 1,
    numRuns: Number(process.env.RUNS ?? 100),
  });
}, 120_000);
