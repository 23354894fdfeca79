import type { SaveTarget } from "../storage/database";
import type { Encoding } from "../text/charsets";
import type { DocumentSession } from "./session";

/** A document on its way to a file. */
export interface Outgoing {
  name: string;
  bytes: Uint8Array<ArrayBuffer>;
  encoding: Encoding;
  savedHash: string;
}

/** After `outgoing` was written to `savedTo`. */
export function noteSaved(
  session: DocumentSession,
  savedTo: SaveTarget,
  { encoding, savedHash }: Outgoing,
): Promise<void> {
  return session.updateQuietly({ savedTo, encoding, savedHash });
}

export async function noteTrouble(session: DocumentSession, trouble: SaveTarget["trouble"]): Promise<void> {
  const { savedTo } = session.record.peek();
  if (savedTo && savedTo.trouble !== trouble)
    await session.updateQuietly({ savedTo: { ...savedTo, trouble } });
}
