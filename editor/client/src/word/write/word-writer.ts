// The worker. It serves one export.
import { transfer } from "comlink";
import { serve } from "../../base/threads";
import { Draft, type Resources, type WordDocument } from "./index";

let draft: Draft;

const writer = {
  read(documents: WordDocument[]) {
    draft = new Draft(documents);
    return draft.needs();
  },
  write(resources: Resources) {
    const written = draft.write(resources);
    return transfer(written, [written.bytes.buffer]);
  },
};

export type WordWriter = typeof writer;

serve(writer);
