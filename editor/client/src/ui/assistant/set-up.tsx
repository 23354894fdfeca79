import { batch, useSignal } from "@preact/signals";
import type { ComponentChildren, TargetedSubmitEvent, VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { type Choice, choiceIn, forgetKey, ownModelIn } from "../../assistant/choice";
import { recipientOf, type Source, sourceOf, sourcesOf } from "../../assistant/providers";
import type { Offer, Offers } from "../../protocol/generated-assistant";
import { commentsField, statusOf } from "../../state/comments";
import type { App } from "../app";
import { counted } from "../common/words";
import { blankModel, OwnModelFields, trimmed } from "./own-model";

interface Props {
  app: App;
  done?(): void;
}

const keyOf = (choice: Choice) => (typeof choice === "string" ? choice : `offer ${choice.id}`);

function describe({ recipient, requests_left }: Offer): string {
  const allowance =
    typeof requests_left === "number" ? ` ${counted(requests_left, "request")} left today.` : "";
  return `Your text goes to ${recipient}.${allowance}`;
}

/** If nobody was set up to answer, the queued requests in this document go to whoever is chosen now. */
function noteWaiting({ assistant, project }: App): void {
  const session = project.shown.peek();
  if (assistant.answerers.chosen.peek()) return;
  for (const { conversation } of session.state.field(commentsField))
    if (statusOf(conversation) === "queued" && !assistant.waiting.has(conversation.id))
      assistant.waiting.set(conversation.id, { documentId: session.id });
}

function OwnAgentHint({ isStandalone }: { isStandalone: boolean }): VNode {
  return (
    <p class="muted">
      Your own agent and subscription, such as Claude or Codex, shows here once you{" "}
      {isStandalone ? (
        <>
          have installed it. For Claude: <code>npm install -g @agentclientprotocol/claude-agent-acp</code>
        </>
      ) : (
        <>
          run <code>tablacognita listen</code> on your computer.
        </>
      )}
    </p>
  );
}

function Form({ app, done, offered }: Props & { offered: Offers }): VNode {
  const { preferences, assistant } = app;
  const [choice, stored] = [choiceIn(preferences), ownModelIn(preferences)];
  const { offers, hosts } = offered;
  const sources = sourcesOf(offered);
  const choices: Choice[] = [...offers, ...(sources.length ? ["own" as const] : []), "clients"];
  const before = choice.peek() ?? (assistant.answerers.forRequest() ? assistant.answerers.usual : null);
  const wanted = useSignal(before ? keyOf(before) : assistant.answerers.needsSetUp ? "" : "clients");
  const picked = choices.find((each) => keyOf(each) === wanted.value) ?? (choices[0] as Choice);
  const usable = stored.value && sources.includes(sourceOf(stored.value.model)) ? stored.value.model : null;
  const own = useSignal(usable ?? blankModel(sources[0] ?? ({ provider: "compatible" } as Source)));
  const recipient = recipientOf(trimmed(own.value));

  function submit(event: TargetedSubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    if (picked !== "clients") noteWaiting(app);
    batch(() => {
      if (picked === "own") stored.value = { model: trimmed(own.value), recipient };
      choice.value = picked;
    });
    assistant.warm();
    done?.();
  }

  function forget(): void {
    forgetKey(preferences);
    own.value = { ...own.value, key: "" };
  }

  const option = (each: Choice, title: string, detail: ComponentChildren) => (
    <label key={keyOf(each)} class="answerer">
      <input
        type="radio"
        name="answerer"
        checked={each === picked}
        autofocus={each === picked && Boolean(done)}
        onChange={() => (wanted.value = keyOf(each))}
      />
      <strong dir="auto">{title}</strong>
      <span class="muted">{detail}</span>
    </label>
  );

  return (
    <form class="set-up" onSubmit={submit}>
      {typeof before === "object" && before && !offers.some(({ id }) => id === before.id) && (
        <p class="failure">
          <bdi>{before.name}</bdi> is not available now.
        </p>
      )}
      {offers.map((offer) => option(offer, offer.name, describe(offer)))}
      {sources.length > 0 &&
        option(
          "own",
          "A model with your own key",
          `${picked === "own" && recipient ? `Your text goes to ${recipient}, through this server. ` : ""}The key is kept only in this browser.`,
        )}
      {picked === "own" && <OwnModelFields app={app} own={own} sources={sources} hosts={hosts} />}
      {option(
        "clients",
        "An MCP client",
        "Such as Claude Desktop. Choose Agents › Connect an agent, and then ask it to wait for your requests.",
      )}
      {!offers.some(({ kind }) => kind === "agent") && <OwnAgentHint isStandalone={app.config.standalone} />}
      <div class="actions">
        {stored.value?.model.key && (
          <button type="button" class="button quiet danger" onClick={forget}>
            Forget the key
          </button>
        )}
        <button type="submit" class="button primary">
          Use this
        </button>
      </div>
    </form>
  );
}

function SetUp({ app, done }: Props): VNode {
  const { assistant, connection } = app;
  const problem = useSignal("");
  const status = connection.status.value;
  useEffect(() => {
    assistant
      .load()
      .then(({ runner }) => runner.socket.open())
      .catch(({ message }: Error) => (problem.value = message));
  }, [status]);
  const offered = assistant.answerers.offers.value;
  if (offered) return <Form app={app} done={done} offered={offered} />;
  return <p class="muted">{problem.value || "Asking the server what it offers…"}</p>;
}

/** The set-up as a card in a panel. Unlike a dialog, it lets the writer go on. */
export function SetUpCard({ app, why }: { app: App; why: string }): VNode {
  const card = useRef<HTMLElement>(null);
  const hasForm = Boolean(app.assistant.answerers.offers.value);
  useEffect(() => void card.current?.scrollIntoView({ block: "nearest" }), [hasForm]);
  return (
    <section ref={card} class="card set-up-card" aria-label="Who answers">
      <h3>Who answers</h3>
      <p class="muted">{why}</p>
      <SetUp app={app} />
    </section>
  );
}

export async function showSetUp(app: App): Promise<void> {
  await app.dialogs.show({
    title: "Who answers",
    body: (answer) => <SetUp app={app} done={() => answer(true)} />,
  });
}
