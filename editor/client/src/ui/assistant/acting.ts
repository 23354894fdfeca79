// Starts quick actions, and the requests that have waited for the set-up.
import type { EditorState } from "@codemirror/state";
import { type Action, languageIn, TRANSLATE, translation } from "../../assistant/actions";
import type { Answerer } from "../../assistant/answerers";
import { FollowedPassage } from "../../assistant/followed";
import type { DocumentSession } from "../../project/session";
import { findThread, removeThread, statusOf } from "../../state/comments";
import type { Span } from "../../text/literal";
import { settleRequests } from "../../tools/comments/requests";
import { retryRequest, startThread } from "../../tools/comments/writer-actions";
import type { App } from "../app";

/** What the writer chose, and who the page said would get it. */
export interface Target {
  session: DocumentSession;
  /** The state that `passage` is in. */
  start: EditorState;
  passage: Span;
  answerer: Answerer | null;
}

async function askLanguage({ dialogs, preferences }: App): Promise<Action | undefined> {
  const language = languageIn(preferences);
  const question = { title: "Translate", label: "Into which language?", action: "Translate" };
  const chosen = await dialogs.prompt({ ...question, value: language.peek() });
  if (!chosen) return;
  language.value = chosen;
  return translation(chosen);
}

/** The caller holds the session open. */
export async function act(
  app: App,
  { session, start, passage, answerer }: Target,
  given: Action,
): Promise<void> {
  const { assistant, shell } = app;
  const action = given === TRANSLATE ? await askLanguage(app) : given;
  if (!action) return;
  const { empty, head } = start.selection.main;
  const line = start.doc.lineAt(head);
  const isAtCursor = action.continues && empty && passage.from === line.from && passage.to === line.to;
  const followed = new FollowedPassage(start.doc, isAtCursor ? { from: line.from, to: head } : passage);
  shell.previewText.peek()?.forgetSelection();
  if (answerer) {
    const { quickActions } = await assistant.load();
    quickActions.start(session, followed.in(session.state.doc), action, answerer);
    return;
  }
  const id = startThread({ ...app, session }, followed.in(session.state.doc), action.instruction);
  if (assistant.waiting.has(id)) assistant.waiting.set(id, { documentId: session.id, action });
  shell.threadWanted.notify(id);
}

/** Starts the requests that waited for the set-up, unless an MCP client has taken them meanwhile. */
export async function startWaiting(app: App): Promise<void> {
  const { assistant, project, events, shell } = app;
  const { quickActions } = await assistant.load();
  const waiting = [...assistant.waiting];
  assistant.waiting.clear();
  for (const [id, { documentId, action }] of waiting) {
    const start = (session: DocumentSession) => {
      const [thread, answerer] = [findThread(session.state, id), assistant.answerers.chosen.peek()];
      if (!thread || !answerer || statusOf(thread.conversation) !== "queued") return;
      if (!action || thread.conversation.messages.length > 1) return retryRequest({ ...app, session }, id);
      // As a quick action after all, which needs no tools.
      quickActions.start(session, thread.anchor, action, answerer);
      session.dispatch({ effects: removeThread.of(id) });
      settleRequests(events, id);
    };
    if (await project.documents.get(documentId))
      await shell.attempt(() => project.withDocument(documentId, start));
  }
}
