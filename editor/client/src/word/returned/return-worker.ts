import { proxy } from "comlink";
import { serve } from "../../base/threads";
import { compare } from "./compare";
import { ReturnedFile } from "./index";
import { landing } from "./landing";

const api = {
  open: async (bytes: Uint8Array, name: string) => proxy(await ReturnedFile.open(bytes, name)),
  landing,
  compare,
};

export type ReturnWorker = typeof api;

serve(api);
