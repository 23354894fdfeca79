import type { VNode } from "preact";
import { STOPPED } from "../../assistant/threads";
import { type Conversation, message, statusOf } from "../../state/comments";
import { CUT_SHORT, isUnderWay } from "../../storage/chats";
import { retryRequest } from "../../tools/comments/writer-actions";
import type { App } from "../app";
import { Message } from "../comments/message";
import { Changes, Questions, Steps, Unanswered, Working } from "./reply";

/** Of a thread that is with the assistant: the run that this tab has had there, and whether one is under way. */
export function progressOf({ assistant }: App, { id, isWithAssistant }: Conversation) {
  const latest = isWithAssistant ? assistant.engine.value?.threads.runs.value.get(id) : undefined;
  const isAnswering = Boolean(isWithAssistant && assistant.answering.value[id]);
  const run = isAnswering && latest && !isUnderWay(latest.reply.value) ? undefined : latest;
  return { run, isAnswering, isHeld: run?.reply.value.status === "held" };
}

/** What follows the messages of a thread that is with the assistant. */
export function ThreadAnswer({ app, conversation }: { app: App; conversation: Conversation }): VNode | null {
  const { id, takenBy, failure = CUT_SHORT } = conversation;
  const { run, isAnswering, isHeld } = progressOf(app, conversation);
  const reply = run?.reply.value;
  const isOwed = statusOf(conversation) === "seen";
  const retry = () => retryRequest({ ...app, session: app.project.shown.peek() }, id);
  return (
    <>
      {reply && <Steps reply={reply} />}
      {isOwed && reply?.text && reply.status !== "done" && (
        <Message app={app} message={message(reply.text, reply.name)} />
      )}
      {run && <Questions app={app} run={run} />}
      {isHeld && (
        <p class="thread-hint muted">Agents are paused on this tab. {takenBy} gets this when you resume.</p>
      )}
      {isAnswering && !isHeld && !reply?.text && <Working text={`${reply?.name ?? takenBy} is working…`} />}
      {isOwed && !isAnswering && (
        <Unanswered
          app={app}
          failure={failure === STOPPED ? undefined : failure}
          needsSetUp={reply?.needsSetUp}
          retry={retry}
        />
      )}
      {reply && <Changes app={app} reply={reply} />}
    </>
  );
}
