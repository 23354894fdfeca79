import type { VNode } from "preact";
import { STOPPED } from "../../assistant/threads";
import type { CommentMessage } from "../../protocol/generated";
import { type Conversation, message, statusOf } from "../../state/comments";
import { CUT_SHORT, isUnderWay } from "../../storage/chats";
import { retryRequest } from "../../tools/comments/writer-actions";
import type { App } from "../app";
import { Message } from "../comments/message";
import { Changes, Progress, Steps, Unanswered, useInSight, Working } from "./reply";

/** Of a thread that is with the assistant: the run that this tab has had there, and whether one is under way. */
export function progressOf({ assistant }: App, { id, isWithAssistant }: Conversation) {
  const latest = isWithAssistant ? assistant.engine.value?.threads.runs.value.get(id) : undefined;
  const isAnswering = Boolean(isWithAssistant && assistant.answering.value[id]);
  const run = isAnswering && latest && !isUnderWay(latest.reply.value) ? undefined : latest;
  return { run, isAnswering, isHeld: run?.reply.value.status === "held" };
}

/** The end of a thread that is with the assistant: its last message, and what the run did and is doing. */
export function ThreadAnswer({ app, conversation }: { app: App; conversation: Conversation }): VNode | null {
  const { id, messages, takenBy, failure = CUT_SHORT } = conversation;
  const { run, isAnswering } = progressOf(app, conversation);
  const reply = run?.reply.value;
  const isOwed = statusOf(conversation) === "seen";
  const retry = () => retryRequest({ ...app, session: app.project.shown.peek() }, id);
  const last = messages.at(-1) as CommentMessage;
  // The steps led to the answer, so they stay above it.
  const isAnswered = reply?.status === "done" && !last.from_writer;
  useInSight(app, id);
  return (
    <>
      {isAnswered && <Steps reply={reply} />}
      <Message app={app} message={last} />
      {reply && !isAnswered && <Steps reply={reply} />}
      {isOwed && reply?.text && reply.status !== "done" && (
        <Message app={app} message={message(reply.text, reply.name)} />
      )}
      {run ? <Progress app={app} run={run} /> : isAnswering && <Working text={`${takenBy} is working…`} />}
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
