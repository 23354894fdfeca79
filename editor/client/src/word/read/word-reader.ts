// The worker that reads one Word file, so that typing goes on meanwhile.
import { transfer } from "comlink";
import { serve } from "../../base/threads";
import { openDocx, type ReadOptions, type WordFile, type WordText } from ".";
import { LIMITS, overSize } from "./refusals";

let text: (options?: ReadOptions) => WordText;

const reader = {
  async open(blob: Blob): Promise<WordFile> {
    if (blob.size > LIMITS.fileBytes) throw overSize("It is", LIMITS.fileBytes);
    const { text: write, ...file } = await openDocx(new Uint8Array(await blob.arrayBuffer()));
    text = write;
    return transfer(
      file,
      file.pictures.map(({ bytes }) => bytes.buffer),
    );
  },
  text: (options?: ReadOptions) => text(options),
};
export type WordReader = typeof reader;

serve(reader);
