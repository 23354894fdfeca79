// Decides which model or agent a request goes to. It is in the first load, so that the page can name them before the
// writer asks.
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
  /** The models and agents that the server offers. Null until the assistant's socket has been opened. */
  readonly offers = signal<Offers | null>(null);
  /** The IDs of the MCP clients that have waited for requests since the page loaded. */
  private readonly pollingClients = signal<string[]>([]);

  /** `usual` is the operator's model, and `clients` are the MCP clients that are connected. */
  constructor(
    private readonly services: Services,
    readonly clients: ReadonlySignal<Array<Pick<Caller, "id" | "name">>>,
    readonly usual: Offer | null,
  ) {
    effect(() => {
      const waiting = [...services.events.waiting.value, ...services.otherTabs.waiting.value];
      this.pollingClients.value = [
        ...new Set([...this.pollingClients.peek(), ...waiting.map(({ id }) => id)]),
      ];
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

  /**
   * Who answers a request, or null if it is left to MCP clients. A thread stays with whoever has answered in it
   * before.
   */
  forRequest(thread?: Partial<Conversation>): Answerer | null {
    if (thread?.isWithAssistant) return this.chosen.value;
    const [clients, pollingClients] = [this.clients.value, this.pollingClients.value];
    const spoke = thread?.messages?.findLast(({ from_writer }) => !from_writer)?.author;
    const partner = spoke ?? thread?.takenBy ?? thread?.change?.agent;
    const isUndecided = !choiceIn(this.services.preferences).value;
    const isForClient = clients.some(
      ({ id, name }) => name === partner || (isUndecided && pollingClients.includes(id)),
    );
    return isForClient ? null : this.chosen.value;
  }

  /** The page has shown the writer that their text would go to this one. */
  noteNamed(answerer: Answerer | null): void {
    if (answerer?.address.kind === "offered")
      lastNamedIn(this.services.preferences).value = answerer.recipient;
  }

  /**
   * Whether the writer chose this recipient, or has seen it named. A keyboard shortcut can start a request before
   * either.
   */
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
