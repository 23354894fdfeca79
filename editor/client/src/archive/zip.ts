// Reads a zip. This takes zip.js: fflate's reader needs the whole file in memory, and notices neither a wrong
// checksum nor a password.
import {
  BlobReader,
  ERR_ENCRYPTED,
  ERR_UNSAFE_FILENAME,
  type FileEntry,
  type Reader,
  Uint8ArrayReader,
  ZipReader,
} from "@zip.js/zip.js/lib/zip-core-native.js";
import { buf as crc32 } from "crc-32";
import { inflateSync } from "fflate";
import { type Incoming, unwrapped } from "./incoming";

/** Reading from memory is many times quicker, for a zip of small files. */
const READ_AT_ONCE_BYTES = 256 * 2 ** 20;

const SMALL_BYTES = 256 * 1024;
const [STORED, DEFLATED] = [0, 8];
const HEADER_BYTES = 30;

const CAUSES: Record<string, string> = {
  [ERR_ENCRYPTED]: "It has a password. Unpack it first, and open the folder",
  [ERR_UNSAFE_FILENAME]: "It has a path that leads out of its folder",
};

function refuse({ message }: Error): never {
  throw new Error(`${CAUSES[message] ?? `It is damaged, or is no zip (${message})`}.`);
}

/**
 * Unpacks one file. zip.js sets up streams for each, which takes far longer than inflating a small one, so fflate
 * does those.
 */
async function contentOf(entry: FileEntry, source: Reader<unknown>): Promise<Uint8Array<ArrayBuffer>> {
  const { offset, compressedSize, uncompressedSize, compressionMethod: method } = entry;
  const isSmall = Math.max(compressedSize, uncompressedSize) <= SMALL_BYTES;
  if (!isSmall || entry.encrypted || (method !== STORED && method !== DEFLATED))
    return new Uint8Array(await entry.arrayBuffer());
  // The header ends with the lengths of the name and the extra field that follow it.
  const header = new DataView((await source.readUint8Array(offset, HEADER_BYTES)).slice().buffer);
  const start = offset + HEADER_BYTES + header.getUint16(26, true) + header.getUint16(28, true);
  const packed = await source.readUint8Array(start, compressedSize);
  const bytes = method === STORED ? packed : inflateSync(packed, { out: new Uint8Array(uncompressedSize) });
  if (crc32(bytes) >>> 0 !== entry.crc32) throw new Error(`“${entry.filename}” fails its checksum`);
  return bytes.slice();
}

export async function zippedFolder(file: File): Promise<Incoming> {
  const source =
    file.size > READ_AT_ONCE_BYTES
      ? new BlobReader(file)
      : new Uint8ArrayReader(new Uint8Array(await file.arrayBuffer()));
  // Many programs write a file's two headers differently. Its checksum shows whether it is whole.
  const entries = await new ZipReader(source, {
    useWebWorkers: false,
    checkCrc32: true,
    checkLocalDirectory: false,
  })
    // Windows PowerShell writes backslashes, and `tar` a leading dot.
    .getEntries({ normalizeFilename: (name) => name.replaceAll("\\", "/").replace(/^\.\//, "") })
    .catch(refuse);
  const files = entries.flatMap((entry) => {
    if (entry.directory || entry.symlink || !entry.filename) return [];
    const read = () => contentOf(entry, source).catch(refuse);
    const updatedAt = entry.lastModDate.getTime();
    return [{ path: entry.filename, size: entry.uncompressedSize, updatedAt, read }];
  });
  return unwrapped(file.name.replace(/\.zip$/i, ""), files);
}
