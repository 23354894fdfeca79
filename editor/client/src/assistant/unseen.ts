// A run goes on when its panel is closed or its document is left, and must not then wait or fail in silence.
import type { DocumentSession } from "../project/session";
import type { Services } from "../tools/context";
import type { Run } from "./run";

/** A thread, or else a chat. */
export interface Place {
  documentId: string;
  thread?: string;
  about?: "document" | "project";
}

export function tellIfUnseen(
  { project, writer }: Services,
  run: Run,
  session: DocumentSession,
  { thread, about }: Omit<Place, "documentId">,
  show: () => unknown,
): void {
  const isInView = () => session === project.shown.peek();

  function tell(what: string, tone: "info" | "error", why = ""): void {
    const document = isInView() || about === "project" ? "" : ` of “${session.record.peek().name}”`;
    const text = `${run.reply.peek().name} ${what} in ${thread ? "a thread" : "the chat"}${document}. ${why}`;
    if (!run.viewers) writer.tell(text.trim(), tone, { label: "Show", run: show });
  }

  const stop = run.questions.subscribe(({ length }) => length && tell("is asking for permission", "info"));
  void run.ended.then(({ status, failure }) => {
    stop();
    if (failure) tell("could not answer", "error", failure);
    // A reply in a thread of the document in view gets the same notice as any agent's.
    else if (status === "done" && !(thread && isInView())) tell("has answered", "info");
  });
}
