import { heldLocks } from "../../base/held-locks";

/** Every tab holds this while it writes a file. */
export const WRITING_LOCK = "tablacognita-writing";

export async function isAnyTabWriting(): Promise<boolean> {
  return (await heldLocks(WRITING_LOCK)).length > 0;
}
