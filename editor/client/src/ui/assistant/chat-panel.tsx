import { useSignal } from "@preact/signals";
import { SquarePen } from "lucide-preact";
import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import type { Chat } from "../../assistant/chat";
import { chatAboutIn } from "../../assistant/choice";
import { passageAt } from "../../assistant/context";
import type { Engine } from "../../assistant/on-demand";
import { Library } from "../../library/library";
import type { Passage } from "../../protocol/generated-assistant";
import { type Exchange, isUnderWay } from "../../storage/chats";
import { LOOSE } from "../../storage/paths";
import { prefixOf } from "../../text/shorten";
import type { App } from "../app";
import { Message } from "../comments/message";
import { MessageField } from "../comments/message-field";
import { selectedPassage } from "../comments/selected";
import { IconButton } from "../common/icon-button";
import { GoesTo } from "./goes-to";
import { Changes, Progress, Steps, Unanswered, useInSight, Working } from "./reply";
import { SetUpCard } from "./set-up";

/** Nearer to the end than this, the chat follows what arrives. */
const AT_END = 40;
const QUOTE_LENGTH = 300;

function Quote({ passage }: { passage: Passage }): VNode {
  return (
    <p class="chat-quote" dir="auto">
      {prefixOf(passage.text, QUOTE_LENGTH)}
    </p>
  );
}

function ExchangeView({
  app,
  chat,
  exchange,
  isLast,
}: {
  app: App;
  chat: Chat;
  exchange: Exchange;
  isLast: boolean;
}): VNode {
  const { id, question, passage, reply } = exchange;
  const { name, text, status, failure, needsSetUp } = reply;
  const timestamp = new Date(Number.parseInt(id, 10)).toISOString();
  const run = chat.current.value?.exchange.id === id ? chat.current.value.run : null;
  const answerer = app.assistant.answerers.chosen.value;
  const retry =
    isLast && answerer
      ? () => app.project.withShown((session) => chat.retry(session, answerer, exchange))
      : undefined;
  return (
    <article class="exchange">
      <div class="chat-question">
        {passage && <Quote passage={passage} />}
        <Message app={app} message={{ author: "", from_writer: true, text: question, timestamp }} />
      </div>
      <Steps reply={reply} />
      {text && <Message app={app} message={{ author: name, from_writer: false, text, timestamp }} />}
      {run && <Progress app={app} run={run} />}
      {isUnderWay(reply) && !run && <Working text={`${name} is answering in another tab…`} />}
      {status === "done" && !text && <p class="thread-hint muted">{name} ended without a word.</p>}
      {(failure || status === "stopped") && (
        <Unanswered app={app} failure={failure} needsSetUp={needsSetUp} retry={retry} />
      )}
      <Changes app={app} reply={reply} />
    </article>
  );
}

/** What is selected, which goes with the next message. */
function useSelection(app: App): Passage | undefined {
  const { project, shell, view } = app;
  const selection = useSignal(view.state.selection.main);
  useEffect(
    () =>
      project.changed.add(({ state }) => {
        if (!state.selection.main.empty || !selection.peek().empty) selection.value = state.selection.main;
      }),
    [],
  );
  void [selection.value, shell.previewText.value?.selection.value];
  const anchor = selectedPassage(app)?.anchor;
  return anchor && anchor.from < anchor.to ? passageAt(view.state.doc, anchor) : undefined;
}

function ChatField({ app, chat, onSend }: { app: App; chat: Chat; onSend(): void }): VNode | null {
  const { assistant, project, shell, view } = app;
  const answerer = assistant.answerers.chosen.value;
  const passage = useSelection(app);
  const run = chat.current.value?.run;
  if (!answerer) return null;
  return (
    <footer data-entry>
      {passage && <Quote passage={passage} />}
      <MessageField
        id={`chat ${chat.owner}`}
        label="Message"
        placeholder={`Ask about ${passage ? "the selection" : `this ${chat.about}`}…`}
        onSend={(text) => {
          onSend();
          void shell.attempt(() =>
            project.withShown((session) => chat.ask(session, answerer, text, passage)),
          );
        }}
        onStop={run && !run.signal.aborted ? () => run.stop() : undefined}
        onCancel={() => view.focus()}
      />
      <GoesTo app={app} answerer={answerer} />
    </footer>
  );
}

function whatItIsFor(app: App, { about }: Chat): string {
  const { project } = app;
  const folder = project.folders.current.value;
  const edits = "What it edits comes to you for review.";
  if (about === "document")
    return `Ask about “${project.shown.value.record.value.name}”, or for a change to it. ${edits}`;
  if (folder) return `Ask about the documents in “${folder.name}”, or for changes across them. ${edits}`;
  return Library.of(app).shared.value
    ? `Ask about the documents in this browser, or for changes across them. ${edits}`
    : "It can reach only the document in view until you open a folder, or turn on Share with agents in the Library.";
}

function ChatView({ app, chat }: { app: App; chat: Chat }): VNode {
  const exchanges = chat.exchanges.value;
  const list = useRef<HTMLDivElement>(null);
  const isAtEnd = useRef(true);
  useInSight(app, chat.owner);
  useEffect(() => void app.shell.attempt(() => chat.read()), []);
  useLayoutEffect(() => {
    if (isAtEnd.current) list.current?.scrollTo({ top: list.current.scrollHeight });
  }, [exchanges, chat.current.value?.run.questions.value]);
  const isSetUp = Boolean(app.assistant.answerers.chosen.value);
  return (
    <>
      <div
        ref={list}
        class="chat-messages"
        role="log"
        aria-label="Conversation"
        aria-busy={Boolean(chat.current.value)}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls
        tabIndex={0}
        onScroll={({ currentTarget: { scrollTop, scrollHeight, clientHeight } }) => {
          isAtEnd.current = scrollHeight - scrollTop - clientHeight < AT_END;
        }}
      >
        {isSetUp && exchanges?.length === 0 && <p class="empty">{whatItIsFor(app, chat)}</p>}
        {exchanges?.map((each, index) => (
          <ExchangeView
            key={each.id}
            app={app}
            chat={chat}
            exchange={each}
            isLast={index === exchanges.length - 1}
          />
        ))}
        {!isSetUp && (
          <SetUpCard app={app} why="A chat needs a model or an agent. An MCP client has a chat of its own." />
        )}
      </div>
      <ChatField app={app} chat={chat} onSend={() => (isAtEnd.current = true)} />
    </>
  );
}

function Chats({ app, engine }: { app: App; engine: Engine }): VNode {
  const { project, preferences, shell } = app;
  const about = chatAboutIn(preferences);
  const owner =
    about.value === "document" ? project.shown.value.id : (project.folders.current.value?.id ?? LOOSE);
  const chat = engine.chatOf(owner, about.value);
  const panel = useRef<HTMLDivElement>(null);
  const focusField = () => panel.current?.querySelector("textarea")?.focus();
  // If the writer has just opened the panel. On a phone it would raise the keyboard.
  useEffect(
    () =>
      void (
        matchMedia("(hover: hover)").matches &&
        document.activeElement?.closest(".rail, .panel") &&
        focusField()
      ),
    [],
  );

  async function startAfresh(): Promise<void> {
    shell.notify("The chat was erased.", "info", { label: "Undo", run: await chat.clear() });
    focusField();
  }

  return (
    <div ref={panel} class="chat">
      <div class="panel-tools">
        <fieldset class="chat-about" aria-label="The chat is about">
          {(["document", "project"] as const).map((each) => (
            <button
              key={each}
              type="button"
              aria-pressed={about.value === each}
              onClick={() => (about.value = each)}
            >
              {each === "document" ? "This document" : "Project"}
            </button>
          ))}
        </fieldset>
        <IconButton
          Icon={SquarePen}
          label="New chat"
          disabled={!chat.exchanges.value?.length}
          onClick={() => shell.attempt(startAfresh)}
        />
      </div>
      <ChatView key={owner} app={app} chat={chat} />
    </div>
  );
}

export function ChatPanel({ app }: { app: App }): VNode | null {
  const { assistant, shell } = app;
  useEffect(() => {
    void shell.attempt(() => assistant.load());
    assistant.warm();
  }, []);
  const engine = assistant.engine.value;
  return engine && <Chats app={app} engine={engine} />;
}
