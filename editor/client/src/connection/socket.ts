import { signal } from "@preact/signals-core";
import { retrySocket } from "../base/retry-socket";
import {
  CLOSE_SESSION_TAKEN,
  CLOSE_SIGNED_OUT,
  type FromRelay,
  type FromTab,
  type Hello,
  PROTOCOL_VERSION,
} from "../protocol/generated";
import { ServerClock } from "./clock";

export type ConnectionStatus = "connecting" | "online" | "offline" | "signed-out" | "replaced";

export interface SocketOptions {
  /** The server's `http` or `https` address. */
  server: string;
  hello: Omit<Hello, "type">;
  onFrame(frame: FromRelay): void;
  onDrop(): void;
}

/** Also keeps an extension's service worker awake, which takes a frame every 30 s. */
const PING_MS = 20_000;
const LONGEST_RETRY_MS = 5000;
const FINAL_STATUS: Record<number, ConnectionStatus> = {
  [CLOSE_SIGNED_OUT]: "signed-out",
  [CLOSE_SESSION_TAKEN]: "replaced",
};

/** A binary frame: a line of JSON, and then a body that the relay passes on without parsing it. */
function withHead(head: string, body: Uint8Array): Uint8Array<ArrayBuffer> {
  const line = new TextEncoder().encode(`${head}\n`);
  const frame = new Uint8Array(line.length + body.length);
  frame.set(line);
  frame.set(body, line.length);
  return frame;
}

/** A WebSocket to the relay that comes back by itself. */
export class RelaySocket {
  readonly status = signal<ConnectionStatus>("connecting");
  readonly clock = new ServerClock();
  private socket: WebSocket | null = null;
  private timer?: ReturnType<typeof setTimeout>;
  private cancelRetry?: () => void;
  private failures = 0;
  private hasReceived = false;

  constructor(private readonly options: SocketOptions) {}

  /** Connects now, unless already connected or connecting. */
  connect(): void {
    if (this.socket) return;
    this.cancelRetry?.();
    const socket = new WebSocket(new URL("/ws", this.options.server).href.replace(/^http/, "ws"));
    this.socket = socket;
    this.hasReceived = false;
    this.clock.reset();
    socket.onopen = () =>
      this.sendForTime({ type: "hello", protocol: PROTOCOL_VERSION, ...this.options.hello });
    socket.onmessage = ({ data }) => this.receive(JSON.parse(data));
    socket.onclose = ({ code }) => this.drop(FINAL_STATUS[code]);
    this.scheduleHeartbeat();
  }

  close(): void {
    this.drop("offline");
  }

  send(frame: FromTab, body?: Uint8Array): void {
    if (this.socket?.readyState !== WebSocket.OPEN) return;
    const head = JSON.stringify(frame);
    this.socket.send(body ? withHead(head, body) : head);
  }

  private sendForTime(frame: FromTab): void {
    this.clock.asked();
    this.send(frame);
  }

  private receive(frame: FromRelay): void {
    this.hasReceived = true;
    if (frame.type === "welcome" || frame.type === "pong") this.clock.answered(frame.now);
    if (frame.type === "welcome") {
      this.failures = 0;
      this.status.value = "online";
    }
    this.options.onFrame(frame);
  }

  /** A lost network fires no close event, so the connection is dropped if nothing has arrived since the last ping. */
  private heartbeat(): void {
    if (this.hasReceived) {
      this.hasReceived = false;
      this.sendForTime({ type: "ping" });
      this.scheduleHeartbeat();
    } else {
      this.drop();
    }
  }

  private drop(final?: ConnectionStatus): void {
    clearTimeout(this.timer);
    this.cancelRetry?.();
    if (this.socket) Object.assign(this.socket, { onopen: null, onmessage: null, onclose: null }).close();
    this.socket = null;
    this.status.value = final ?? "offline";
    this.options.onDrop();
    if (final) return;
    this.cancelRetry = retrySocket({
      server: this.options.server,
      failures: this.failures++,
      longestDelayMs: LONGEST_RETRY_MS,
      connect: () => this.connect(),
    });
  }

  private scheduleHeartbeat(): void {
    this.timer = setTimeout(() => this.heartbeat(), PING_MS);
  }
}
