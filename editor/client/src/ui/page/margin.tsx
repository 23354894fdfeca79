import "./margin.css";
import type { Extension } from "@codemirror/state";
import { ViewPlugin } from "@codemirror/view";
import { effect, type Signal, signal } from "@preact/signals";
import { MessageSquareText } from "lucide-preact";
import { render } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { addThread, commentsField } from "../../state/comments";
import type { App } from "../app";
import { ThreadCard } from "../comments/thread-card";
import { isComposing } from "../common/keys";
import { isNarrow } from "../shell";
import { type Layout, layOut, type Placed } from "./margin-layout";

const LONGEST_NAME = 60;

interface CardProps extends Placed {
  app: App;
  left: number;
  width: number;
  sizes: ResizeObserver;
  isPopped?: boolean;
}

function Card({ app, conversation, top, left, width, sizes, isPopped }: CardProps) {
  const { activeThread } = app.shell;
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const element = box.current as HTMLElement;
    sizes.observe(element);
    if (isPopped) element.scrollIntoView({ block: "nearest" });
    return () => {
      sizes.unobserve(element);
      // Resolving takes the card away, and would leave the keyboard nowhere.
      if (element.contains(document.activeElement) && !isNarrow.peek())
        queueMicrotask(() => app.view.focus());
    };
  }, []);
  const activate = () => (activeThread.value = conversation.id);
  return (
    <div
      ref={box}
      class={isPopped ? "margin-card popped" : "margin-card"}
      data-id={conversation.id}
      style={{ top: `${top}px`, left: `${left}px`, width: `${width}px` }}
      // Not at a press of the mouse: the card would move from under it.
      onClickCapture={activate}
      onFocusIn={({ target }) => (target as Element).matches(":focus-visible") && activate()}
    >
      <ThreadCard app={app} conversation={conversation} activeId={activeThread} isInMargin />
    </div>
  );
}

interface Props {
  app: App;
  layout: Layout;
  poppedId: Signal<string | null>;
  sizes: ResizeObserver;
}

function Margin({ app, layout: { hasCards, left, width, placed, popped }, poppedId, sizes }: Props) {
  const { activeThread, openPanel } = app.shell;
  if (hasCards)
    return placed.map((each) => (
      <Card key={each.conversation.id} {...each} {...{ app, left, width, sizes }} />
    ));
  function toggle(id: string): void {
    activeThread.value = poppedId.peek() === id ? null : id;
    if (openPanel.peek() !== "comments") poppedId.value = activeThread.peek();
  }
  return placed.flatMap(({ conversation: { id, quote }, top }) => [
    <button
      key={id}
      type="button"
      class="margin-marker"
      style={{ top: `${top}px`, left: `${left}px`, width: `${width}px` }}
      aria-label={`Comment on “${quote.slice(0, LONGEST_NAME)}”`}
      aria-expanded={popped?.conversation.id === id}
      onClick={() => toggle(id)}
    >
      <MessageSquareText size={15} />
    </button>,
    popped?.conversation.id === id && <Card key={`card ${id}`} {...popped} {...{ app, sizes }} isPopped />,
  ]);
}

/** The open threads, each beside its passage. They lie in the scrolling pane, so they move with the text. */
export function commentMargin(app: App): Extension {
  const { activeThread, openPanel } = app.shell;
  return ViewPlugin.define((view) => {
    const margin = view.scrollDOM.appendChild(document.createElement("aside"));
    Object.assign(margin, { className: "comment-margin", ariaLabel: "Comments in the margin", hidden: true });
    const poppedId = signal<string | null>(null);
    const heights = new Map<string, number>();
    const over = new AbortController();

    const measurement = {
      read() {
        const cards = [...margin.querySelectorAll<HTMLElement>(".margin-card")];
        for (const card of cards) heights.set(card.dataset.id as string, card.offsetHeight);
        return layOut(view, {
          activeId: activeThread.peek(),
          poppedId: poppedId.peek(),
          focusedId: cards.find((card) => card.contains(document.activeElement))?.dataset.id,
          markersOnly: openPanel.peek() === "comments",
          heights,
        });
      },
      write(layout: Layout | null) {
        if (over.signal.aborted) return;
        margin.hidden = !layout;
        render(layout && <Margin {...{ app, layout, poppedId, sizes }} />, margin);
      },
    };
    const refresh = () =>
      (view.state.field(commentsField).length || !margin.hidden) && view.requestMeasure(measurement);
    const sizes = new ResizeObserver(refresh);
    const stopWatching = effect(() => {
      const isElsewhere = activeThread.value !== poppedId.value || openPanel.value === "comments";
      if (isElsewhere && poppedId.peek()) poppedId.value = null;
      refresh();
    });
    const options = { signal: over.signal };
    view.scrollDOM.addEventListener("scroll", refresh, options);
    view.contentDOM.addEventListener("focus", () => (poppedId.value = null), options);
    margin.addEventListener(
      "keydown",
      (event) => {
        if (event.key !== "Escape" || isComposing(event)) return;
        activeThread.value = null;
        view.focus();
      },
      options,
    );
    return {
      update({ transactions, selectionSet }) {
        if (selectionSet) poppedId.value = null;
        // A thread that the writer has just begun opens, since it may have to say that no agent is listening.
        const added = transactions.flatMap(({ effects }) => effects).find((each) => each.is(addThread));
        const { id, messages } = added?.value.conversation ?? {};
        if (messages?.[0]?.from_writer)
          queueMicrotask(() => {
            if (id === activeThread.peek()) poppedId.value = id;
          });
        refresh();
      },
      destroy() {
        over.abort();
        stopWatching();
        sizes.disconnect();
        render(null, margin);
        margin.remove();
      },
    };
  });
}
