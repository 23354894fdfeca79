// All of the assistant that is loaded only once it is used.
import type { Connection } from "../connection/connection";
import type { Services } from "../tools/context";
import type { Answerers } from "./answerers";
import { Chat } from "./chat";
import type { Place } from "./notices";
import { QuickActions } from "./quick-actions";
import { Runner } from "./runner";
import { AssistantSocket } from "./socket";
import { Threads } from "./threads";

export class Engine {
  readonly runner: Runner;
  readonly threads: Threads;
  readonly quickActions: QuickActions;
  private readonly chats = new Map<string, Chat>();

  constructor(
    services: Services,
    connection: Pick<Connection, "sessionId" | "status">,
    answerers: Answerers,
    show: (place: Place) => unknown,
  ) {
    const socket = new AssistantSocket(services.preferences.accountId, answerers.offers);
    this.runner = new Runner(services, answerers, socket, connection.sessionId, show);
    this.threads = new Threads(this.runner);
    this.quickActions = new QuickActions(this.runner);
    // A lost network fires no close event, and only the relay's socket has a heartbeat. So this one closes when that
    // does.
    let wasOnline = false;
    connection.status.subscribe((status) => {
      if (wasOnline && status !== "online") socket.close();
      wasOnline = status === "online";
    });
  }

  /** `owner` is the ID of the document or project. */
  chatOf(owner: string, about: Chat["about"]): Chat {
    const chat = this.chats.get(owner) ?? new Chat(this.runner, owner, about);
    this.chats.set(owner, chat);
    return chat;
  }
}
