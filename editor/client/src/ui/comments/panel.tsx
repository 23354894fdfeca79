import { type ReadonlySignal, type Signal, useSignal } from "@preact/signals";
import { Fragment, type VNode } from "preact";
import { type Conversation, statusOf } from "../../state/comments";
import { agentsPaused } from "../../tools/gate";
import type { App } from "../app";
import { GoesTo } from "../assistant/goes-to";
import { SetUpCard } from "../assistant/set-up";
import { ThreadCard } from "./thread-card";

interface Props {
  app: App;
  conversations: ReadonlySignal<Conversation[]>;
  activeId: Signal<string | null>;
}

/** The agents that a request would reach at once. */
function listenersOf({ events, otherTabs, connection, preferences }: App): string[] {
  if (agentsPaused(preferences).value || connection.status.value !== "online") return [];
  return [...new Set([...events.waiting.value, ...otherTabs.waiting.value].map(({ name }) => name))];
}

export function CommentsPanel({ app, conversations, activeId }: Props): VNode {
  const withResolved = useSignal(false);
  const resolved = conversations.value.filter((each) => each.resolved);
  const answeredLate = resolved.filter(({ hasLateReply }) => hasLateReply).length;
  const shown = conversations.value.filter(
    (each) => withResolved.value || !each.resolved || each.id === activeId.value,
  );
  const { answerers, setUpAt } = app.assistant;
  const answerer = answerers.forRequest();
  const listeners = answerer ? [] : listenersOf(app);
  return (
    <div class="cards">
      {listeners.length > 0 && <p class="thread-listeners">Listening: {listeners.join(", ")}</p>}
      {answerer && <GoesTo app={app} answerer={answerer} what="Requests go" />}
      {!shown.length && (
        <p class="empty">
          Select a passage, right-click and choose Send to AI or Comment. What is said stays here, out of your
          Markdown.
        </p>
      )}
      {shown.map((each) => (
        <Fragment key={each.id}>
          <ThreadCard app={app} conversation={each} activeId={activeId} />
          {each.id === setUpAt.value && answerers.needsSetUp && statusOf(each) === "queued" && (
            <SetUpCard app={app} why="Your request goes out as soon as you have chosen." />
          )}
        </Fragment>
      ))}
      {resolved.length > 0 && (
        <button
          type="button"
          class="button small quiet"
          onClick={() => {
            withResolved.value = !withResolved.value;
          }}
        >
          {withResolved.value ? "Hide" : "Show"} {resolved.length} resolved
          {answeredLate > 0 && ` (${answeredLate} answered since)`}
        </button>
      )}
    </div>
  );
}
