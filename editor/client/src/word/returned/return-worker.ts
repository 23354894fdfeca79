import { proxy } from "comlink";
import { serve } from "../../base/threads";
import { LIMITS, overSize } from "../read/refusals";
import { compare } from "./compare";
import { ReturnedFile } from "./index";
import { landing } from "./landing";

const api = {
  async open(file: File) {
    if (file.size > LIMITS.fileBytes) throw overSize("It is", LIMITS.fileBytes);
    return proxy(await ReturnedFile.open(new Uint8Array(await file.arrayBuffer()), file.name));
  },
  landing,
  compare,
};

export type ReturnWorker = typeof api;

serve(api);
