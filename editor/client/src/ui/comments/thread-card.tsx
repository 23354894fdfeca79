import type { Signal } from "@preact/signals";
import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { type Conversation, findThread, statusOf } from "../../state/comments";
import { reopenThread, resolveThread, sendNote, sendReply } from "../../tools/comments/writer-actions";
import { agentsPaused } from "../../tools/gate";
import type { App } from "../app";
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
    : "No agent is listening. Connect one, and ask it to run the co-write prompt.";
}

function Action({ label, run }: { label: string; run(): void }): VNode {
  return (
    <button type="button" class="button small quiet" onClick={singleClick(run)}>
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
  const { id, quote, change, messages, resolved, hasLateReply, isNote } = conversation;
  const { view, events, shell } = app;
  const session = app.project.shown.value;
  const desk = { session, events };
  const status = statusOf(conversation);
  const card = useRef<HTMLElement>(null);
  const isActive = activeId.value === id;
  useEffect(
    () => void (isActive && !isInMargin && card.current?.scrollIntoView({ block: "nearest" })),
    [isActive, messages],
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
    if (text) sendReply(desk, id, text);
    sendNote(desk, id);
  }

  function resolve(): void {
    resolveThread(desk, id);
    activeId.value = null;
  }

  return (
    <article ref={card} class="card thread" aria-current={isActive}>
      {quote.trim() && (
        <button type="button" class="card-link thread-quote" dir="auto" onClick={show}>
          {quote}
        </button>
      )}
      {change && <AboutChange change={change} />}
      {messages.map((message, index) => (
        <Message key={index} app={app} message={message} />
      ))}
      {status === "queued" && <p class="thread-hint muted">{whyQueued(app)}</p>}
      {hasLateReply && <p class="thread-hint muted">An agent replied after this was resolved.</p>}
      <MessageField
        id={id}
        label="Reply"
        placeholder={isNote ? "Add to the note…" : "Reply…"}
        action={isNote ? "Add" : "Send"}
        onSend={(text) => sendReply(desk, id, text)}
        onCancel={() => view.focus()}
      />
      <div class="card-actions">
        <span class={`thread-status ${status}`} role="status">
          {STATUS_NAMES[status]}
        </span>
        {status === "note" && <Action label="Send to AI" run={sendToAi} />}
        {resolved && <Action label="Delete" run={() => deleteWithUndo(app, session, id)} />}
        <Action
          label={resolved ? "Reopen" : "Resolve"}
          run={resolved ? () => reopenThread(desk, id) : resolve}
        />
      </div>
    </article>
  );
}
