// Who would get the writer's text, which the page must know without loading the assistant.
import { computed, effect, type ReadonlySignal, signal } from "@preact/signals-core";
import type { Caller } from "../protocol/generated";
import type { Offer, Offers, Start } from "../protocol/generated-assistant";
import type { Conversation } from "../state/comments";
import type { Services } from "../tools/context";
import { choiceIn, lastNamedIn, ownModelIn } from "./choice";

export interface Answerer {
  name: string;
  recipient: string;
  address: Start["answerer"];
}

export class Answerers {
  /** The server's latest, once the socket has been open. */
  readonly offers = signal<Offers | null>(null);
  /** The IDs of the MCP clients that have waited for requests since the page loaded. */
  private readonly listeners = signal<string[]>([]);

  /** `usual` is the operator's model, and `clients` are the MCP clients that are connected. */
  constructor(
    private readonly services: Services,
    readonly clients: ReadonlySignal<Array<Pick<Caller, "id" | "name">>>,
    readonly usual: Offer | null,
  ) {
    effect(() => {
      const waiting = [...services.events.waiting.value, ...services.otherTabs.waiting.value];
      this.listeners.value = [...new Set([...this.listeners.peek(), ...waiting.map(({ id }) => id)])];
    });
  }

  /** The model or agent behind the assistant. Null if there is none. */
  readonly chosen = computed((): Answerer | null => {
    const { preferences } = this.services;
    const choice = choiceIn(preferences).value ?? this.usual;
    if (!choice || choice === "clients") return null;
    if (choice === "own") {
      const own = ownModelIn(preferences).value;
      return own && { name: own.model.model, recipient: own.recipient, address: own.model };
    }
    const { id, name, recipient } = this.offers.value?.offers.find(({ id }) => id === choice.id) ?? choice;
    return { name, recipient, address: { kind: "offered", id } };
  });

  /** Null when a request is left to MCP clients. A thread stays with whoever is in it. */
  forRequest(thread?: Partial<Conversation>): Answerer | null {
    if (thread?.isWithAssistant) return this.chosen.value;
    const [clients, listeners] = [this.clients.value, this.listeners.value];
    const spoke = thread?.messages?.findLast(({ from_writer }) => !from_writer)?.author;
    const partner = spoke ?? thread?.takenBy ?? thread?.change?.agent;
    const isUndecided = !choiceIn(this.services.preferences).value;
    const isLeft = clients.some(
      ({ id, name }) => name === partner || (isUndecided && listeners.includes(id)),
    );
    return isLeft ? null : this.chosen.value;
  }

  /** The page has shown the writer that their text would go to this one. */
  noteNamed(answerer: Answerer | null): void {
    if (answerer?.address.kind === "offered")
      lastNamedIn(this.services.preferences).value = answerer.recipient;
  }

  /** Whether the writer chose it, or has been shown it. A shortcut may come before either. */
  isKnown({ recipient }: Answerer): boolean {
    const { preferences } = this.services;
    return Boolean(choiceIn(preferences).peek()) || lastNamedIn(preferences).peek() === recipient;
  }

  /** Nobody would answer, and the writer has not said that an MCP client will come. */
  get needsSetUp(): boolean {
    const choice = choiceIn(this.services.preferences).value;
    return !this.chosen.value && choice !== "clients" && (choice === "own" || !this.clients.value.length);
  }
}
