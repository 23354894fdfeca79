import type { Transaction } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { signal } from "@preact/signals";
import { MessageSquareText } from "lucide-preact";
import { fromFile } from "../../state/authorship";
import {
  addThread,
  type Conversation,
  commentsField,
  findThread,
  threadsInOrder,
  updateThread,
} from "../../state/comments";
import { clipped } from "../../text/clipped";
import { toText } from "../../text/lines";
import { commentPassages } from "../../view/comments/passages";
import type { App } from "../app";
import { lazy } from "../common/lazy";
import { composeOnSelection, installComposer } from "./composer";
import { markPassagesInPreview } from "./preview-marks";
import "./comments.css";

const CommentsPanel = lazy(async () => (await import("./panel")).CommentsPanel);

const PANEL = "comments";
const SHOW = "Show thread";
const NOTICE_LENGTH = 280;

/** The threads in which an agent has just spoken. What a file brings is told as a whole. */
function heardFromAgent(transaction: Transaction): Conversation[] {
  const { effects, state, startState } = transaction;
  if (transaction.annotation(fromFile)) return [];
  return effects.flatMap((effect) => {
    const id = effect.is(addThread)
      ? effect.value.conversation.id
      : effect.is(updateThread) && effect.value.id;
    const [before, after] = [startState, state].map((each) =>
      id ? findThread(each, id)?.conversation : undefined,
    );
    const grew = after && after.messages.length > (before?.messages.length ?? 0);
    return grew && !after.messages.at(-1)?.from_writer ? [after] : [];
  });
}

function isInSightInMargin(id: string): boolean {
  const card = document.querySelector(`.margin-card[data-id="${CSS.escape(id)}"]`)?.getBoundingClientRect();
  return Boolean(card && card.top > 0 && card.bottom < innerHeight);
}

export function install(app: App): void {
  const { shell, project } = app;
  const conversations = signal<Conversation[]>([]);
  const activeId = shell.activeThread;

  function reveal(id: string): void {
    activeId.value = id;
    shell.openPanel.value = PANEL;
  }

  function refresh(): void {
    const now = threadsInOrder(project.shown.peek().state).map(({ conversation }) => conversation);
    const before = conversations.peek();
    if (now.length !== before.length || now.some((each, index) => each !== before[index]))
      conversations.value = now;
  }

  /** Opening the panel would move the text under the writer, so a closed one gets a notice. */
  function tell({ id, messages, hasLateReply }: Conversation): void {
    const { author, text } = messages.at(-1) ?? { author: "", text: "" };
    activeId.value = id;
    if (shell.openPanel.peek() === PANEL || isInSightInMargin(id)) return;
    const shortened = clipped(toText(text), { from: 0, to: text.length }, NOTICE_LENGTH);
    shell.notify(`${author}${hasLateReply ? ", in a resolved thread" : ""}: ${shortened}`, "info", {
      label: SHOW,
      run: () => reveal(id),
    });
  }

  // The panel says it all, so the notices go when it opens.
  shell.openPanel.subscribe((id) => {
    if (id === PANEL) shell.dismiss(({ action }) => action?.label === SHOW);
  });

  project.switched.add(refresh);
  project.changed.add((transaction) => {
    if (transaction.state.field(commentsField) === transaction.startState.field(commentsField)) return;
    refresh();
    heardFromAgent(transaction).forEach(tell);
  });
  project.addExtension([
    commentPassages,
    EditorView.domEventObservers({
      click({ target }) {
        activeId.value = (target as Element).closest("[data-thread]")?.getAttribute("data-thread") ?? null;
      },
    }),
  ]);
  // The Page view shows a new thread in its margin, which has no room for the set-up.
  shell.threadWanted.add((id) => {
    if (shell.pageShown.peek() && app.assistant.setUpAt.peek() !== id) activeId.value = id;
    else reveal(id);
  });
  installComposer(app, (id) => shell.threadWanted.notify(id));
  markPassagesInPreview(app, activeId);
  shell.panels.push({
    id: PANEL,
    title: "Comments",
    keys: "Mod-Alt-m",
    Icon: MessageSquareText,
    Body: () => <CommentsPanel app={app} conversations={conversations} activeId={activeId} />,
    badge: () => conversations.value.filter(({ resolved }) => !resolved).length,
  });
  const request = () => composeOnSelection(app, { isNote: false });
  const comment = () => composeOnSelection(app, { isNote: true });
  shell.commands.unshift(
    { menu: "selection", group: "ai", title: "Send to AI", keys: "Mod-j", run: request },
    { menu: "selection", group: "ai", title: "Comment", keys: "Mod-Shift-m", run: comment },
    { menu: "agents", title: "Send to AI…", run: request },
  );
  shell.commands.push({ menu: "edit", group: "comment", title: "Comment…", run: comment });
}
