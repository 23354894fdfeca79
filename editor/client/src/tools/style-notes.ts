// An MCP client has no prompt that a tab could add to, so the style notes come with results.
import { Recent } from "../base/recent";
import { styleNotesOf } from "../project/style-notes";
import type { IncomingCall } from "../protocol/calls";
import { MAX_RESULT_BYTES } from "../protocol/generated";
import { jsonBytes } from "../text/size";
import type { Services } from "./context";

/** Nothing shows that a client has begun a new chat, but these calls and a long silence are likely signs. */
const FIRST_CALLS = ["get_structure", "read_document", "list_documents"];
const SILENCE_MS = 10 * 60_000;
const REMEMBERED_WINDOWS = 100;
const NO_ROOM =
  "The writer has some, and they don't fit here. Call get_cursor_context to get them before you write.";

/**
 * Returns a function that adds `style_notes` to a result, unless the agent probably has the current notes already.
 */
export function addingStyleNotes({ project, preferences, windows }: Services) {
  const sent = new Recent<string, { notes: string; lastCall: number }>(REMEMBERED_WINDOWS);

  return async ({ tool, args, caller }: IncomingCall, result: object): Promise<object> => {
    // The call has had its effect, so notes that can't be read must not make it fail.
    const notes = await styleNotesOf(project, preferences).catch(() => null);
    if (!notes) return result;
    const window = windows.of(caller);
    const before = sent.get(window);
    const isFirstCall = FIRST_CALLS.includes(tool) && !args.start_line && !args.offset;
    const hasThem = before?.notes === notes && !isFirstCall && Date.now() - before.lastCall < SILENCE_MS;
    const withNotes = { ...result, style_notes: notes };
    const fits = hasThem || jsonBytes(withNotes) <= MAX_RESULT_BYTES;
    sent.set(window, { notes: fits ? notes : "", lastCall: Date.now() });
    return hasThem ? result : fits ? withNotes : { ...result, style_notes: NO_ROOM };
  };
}
