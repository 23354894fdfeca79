import type { Signal } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { type Conversation, findThread, statusOf } from "../../state/comments";
import {
  reopenThread,
  resolveThread,
  retryRequest,
  sendNote,
  sendReply,
} from "../../tools/comments/writer-actions";
import { agentsPaused } from "../../tools/gate";
import type { App } from "../app";
import { GoesTo, recipientOf, showSetUp } from "../assistant/goes-to";
import { SmallButton } from "../assistant/reply";
import { progressOf, ThreadAnswer } from "../assistant/thread-answer";
import { goTo } from "../common/go-to";
import { singleClick } from "../common/single-click";
import { AboutChange } from "./about-change";
import { deleteWithUndo } from "./deletion";
import { Message } from "./message";
import { halfWritten, MessageField } from "./message-field";

const STATUS_NAMES = {
  note: "Note",
  open: "Open",
  queued: "Queued",
  seen: "Seen",
  answered: "Answered",
  resolved: "Resolved",
};
/** How far below the top of the preview a passage is shown. */
const PREVIEW_MARGIN = 120;

/** Why a request is still queued, and what the writer can do about it. It promises nothing of an agent. */
function whyQueued({ connection, preferences }: App): string {
  if (agentsPaused(preferences).value)
    return "Agents are paused on this tab. The request waits until you resume.";
  if (connection.status.value !== "online")
    return "No agent is listening, as this tab is offline. The request will wait.";
  const names = new Intl.ListFormat("en", { type: "disjunction" }).format(
    connection.agents.value.map(({ name }) => name),
  );
  return names
    ? `No agent is listening in this browser. Ask ${names} to check for your requests, or to run the co-write prompt.`
    : "No agent is listening. Choose who answers, or connect an MCP client and ask it to run the co-write prompt.";
}

/** Of a request that the assistant has, and has not answered. */
function assistantStatus({
  isAnswering,
  isHeld,
}: ReturnType<typeof progressOf>): [style: string, name: string] {
  if (isHeld) return ["queued", "Queued"];
  return isAnswering ? ["seen", "Answering"] : ["queued", "Not answered"];
}

function Action({ label, title, run }: { label: string; title?: string; run(): void }): VNode {
  return (
    <button type="button" class="button small quiet" title={title} onClick={singleClick(run)}>
      {label}
    </button>
  );
}

interface Props {
  app: App;
  conversation: Conversation;
  activeId: Signal<string | null>;
  /** It scrolls with the text, which must not move for it. */
  isInMargin?: boolean;
}

export function ThreadCard({ app, conversation, activeId, isInMargin }: Props): VNode {
  const { id, quote, change, messages, resolved, hasLateReply, isNote, takenBy, isWithAssistant } =
    conversation;
  const { view, shell, assistant } = app;
  const session = app.project.shown.value;
  const context = { ...app, session };
  const status = statusOf(conversation);
  const progress = progressOf(app, conversation);
  const { run, isAnswering } = progress;
  const [style, name] =
    status === "seen" && isWithAssistant ? assistantStatus(progress) : [status, STATUS_NAMES[status]];
  const chosen = assistant.answerers.chosen.value;
  const answerer = assistant.answerers.forRequest(conversation);
  const hasAnswer = isWithAssistant && (!isNote || isAnswering);
  const isWithClient = status === "seen" && !isWithAssistant;
  const card = useRef<HTMLElement>(null);
  const isActive = activeId.value === id;
  useEffect(
    () => void (isActive && !isInMargin && card.current?.scrollIntoView({ block: "nearest" })),
    [isActive, messages, name, run?.questions.value],
  );

  function show(): void {
    const { from = 0, to = 0 } = findThread(session.state, id)?.anchor ?? {};
    activeId.value = id;
    shell.leavePanelIfNarrow();
    if (shell.sourceShown.peek()) goTo(app, from, to);
    else void shell.previewText.peek()?.preview.goTo({ position: from, y: PREVIEW_MARGIN });
  }

  /** With whatever stands in its reply field. */
  function sendToAi(): void {
    const text = halfWritten.get(id)?.trim();
    halfWritten.delete(id);
    if (text) sendReply(context, id, text);
    sendNote(context, id);
  }

  function resolve(): void {
    resolveThread(context, id);
    activeId.value = null;
  }

  return (
    <article
      ref={card}
      class="card thread"
      aria-current={isActive}
      onFocusIn={() => answerer && assistant.warm()}
    >
      {quote.trim() && (
        <button type="button" class="card-link thread-quote" dir="auto" onClick={show}>
          {quote}
        </button>
      )}
      {change && <AboutChange change={change} />}
      {(hasAnswer ? messages.slice(0, -1) : messages).map((message, index) => (
        <Message key={index} app={app} message={message} />
      ))}
      {hasAnswer && <ThreadAnswer app={app} conversation={conversation} />}
      {isWithClient && takenBy && (
        <p class="thread-hint muted">
          <bdi>{takenBy}</bdi> has taken this.
        </p>
      )}
      {status === "queued" && <p class="thread-hint muted">{whyQueued(app)}</p>}
      {(status === "queued" || (isWithClient && chosen)) && (
        <div class="reply-actions">
          {chosen ? (
            <SmallButton
              app={app}
              label={`Ask ${recipientOf(app, chosen)}`}
              run={() => retryRequest(context, id)}
            />
          ) : (
            <SmallButton app={app} label="Who answers…" run={() => showSetUp(app)} />
          )}
        </div>
      )}
      {hasLateReply && <p class="thread-hint muted">An agent replied after this was resolved.</p>}
      <MessageField
        id={id}
        label="Reply"
        placeholder={isNote ? "Add to the note…" : answerer ? `Reply to ${answerer.name}…` : "Reply…"}
        action={isNote ? "Add" : "Send"}
        onSend={(text) => sendReply(context, id, text)}
        onCancel={() => view.focus()}
      />
      {isInMargin && answerer && !isWithAssistant && (
        <GoesTo app={app} answerer={answerer} what="Requests go" />
      )}
      <div class="card-actions">
        <span class={`thread-status ${style}`} role="status">
          {name}
        </span>
        {isAnswering && run && <Action label="Stop" run={() => run.stop()} />}
        {status === "note" && (
          <Action label="Send to AI" title={`Goes to ${recipientOf(app, answerer)}`} run={sendToAi} />
        )}
        {resolved && <Action label="Delete" run={() => deleteWithUndo(app, session, id)} />}
        <Action
          label={resolved ? "Reopen" : "Resolve"}
          run={resolved ? () => reopenThread(context, id) : resolve}
        />
      </div>
    </article>
  );
}
