// A run goes on after its panel is closed or its document is left. A notice then says when it ends, fails or needs
// permission.
import type { DocumentSession } from "../project/session";
import type { Services } from "../tools/context";
import type { Run } from "./run";

/** Where a run is shown: a comment thread or a chat. */
export interface Place {
  documentId: string;
  /** The ID of the thread, or of the chat's document or project. */
  id: string;
  /** Only a chat has it. */
  about?: "document" | "project";
}

/** The threads and chats that are on screen. Components add and remove themselves. */
export const inSight = new Set<Pick<Place, "id">>();
/**
 * For each notice's action, the ID of the thread or chat that it opens, so that opening that can dismiss the notice.
 */
export const leadsTo = new WeakMap<object, string>();

export function notifyIfOutOfSight(
  { project, writer }: Services,
  run: Run,
  session: DocumentSession,
  { id, about }: Omit<Place, "documentId">,
  show: () => unknown,
): void {
  const isInView = () => session === project.shown.peek();
  const action = { label: "Show", run: show };
  leadsTo.set(action, id);

  function tell(what: string, tone: "info" | "error", why = ""): void {
    const document = isInView() || about === "project" ? "" : ` of “${session.record.peek().name}”`;
    const text = `${run.reply.peek().name} ${what} in ${about ? "the chat" : "a thread"}${document}. ${why}`;
    if (![...inSight].some((each) => each.id === id)) writer.tell(text.trim(), tone, action);
  }

  const stop = run.questions.subscribe(({ length }) => length && tell("is asking for permission", "info"));
  void run.ended.then(({ status, failure }) => {
    stop();
    if (failure) tell("could not answer", "error", failure);
    // A reply in a thread of the document in view gets the same notice as any agent's.
    else if (status === "done" && (about || !isInView())) tell("has answered", "info");
  });
}
