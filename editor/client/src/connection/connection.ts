import { type ReadonlySignal, signal } from "@preact/signals-core";
import type { AnswerCall } from "../protocol/calls";
import type { Announce, ConnectedAgent, Description, FromRelay, Hello } from "../protocol/generated";
import { Calls } from "./calls";
import { type ConnectionStatus, RelaySocket } from "./socket";

export interface ConnectionOptions {
  /** The server's http(s) address. */
  address: string;
  hello: Omit<Hello, "type">;
  answer: AnswerCall;
  describe(): Omit<Description, "type" | "id">;
}

/** A tab's, or the extension's, side of the relay. */
export class Connection {
  readonly status: ReadonlySignal<ConnectionStatus>;
  /** Who holds the account's agent slots. */
  readonly agents = signal<ConnectedAgent[]>([]);
  private readonly socket: RelaySocket;
  private readonly calls: Calls;
  private anyoneListening = false;

  constructor(private readonly options: ConnectionOptions) {
    this.socket = new RelaySocket({
      server: options.address,
      hello: options.hello,
      onFrame: (frame) => this.receive(frame),
      onDrop: () => {
        this.calls.cancelAll();
        this.agents.value = [];
        this.anyoneListening = false;
      },
    });
    this.calls = new Calls(this.socket, options.answer);
    this.status = this.socket.status;
  }

  get sessionId(): string {
    return this.options.hello.session_id;
  }

  /** Connects now, unless already connected or connecting. */
  connect(): void {
    this.socket.connect();
  }

  close(): void {
    this.socket.close();
  }

  disconnectAgent(id: string): void {
    this.socket.send({ type: "disconnect_agent", agent_id: id });
  }

  /** An event leaves the tab only if a client is listening for it. */
  announce(event: Omit<Announce, "type" | "data"> & { data: object }): void {
    if (this.anyoneListening) this.socket.send({ type: "announce", ...event, data: { ...event.data } });
  }

  private receive(frame: FromRelay): void {
    switch (frame.type) {
      case "call":
        void this.calls.run(frame);
        break;
      case "cancel":
        this.calls.cancel(frame.id);
        break;
      case "pong":
        this.calls.receivePong();
        break;
      case "answer":
        this.calls.receiveAnswer(frame);
        break;
      case "describe":
        this.socket.send({ type: "description", id: frame.id, ...this.options.describe() });
        break;
      case "agents":
        this.agents.value = frame.agents;
        this.anyoneListening = frame.listening;
        break;
      case "refusal":
        console.error(`The relay refused a frame: ${frame.message}`);
    }
  }
}
