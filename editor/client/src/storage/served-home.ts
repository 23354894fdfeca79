/** A folder that the standalone server reads and writes. Its side is tablacognita/folders/endpoint.py. */

import { retrySocket } from "../base/retry-socket";
import { gathering } from "../base/turns";
import { keyHeader, openCommand, standaloneKey } from "../protocol/standalone-key";
import { type Home, HomeConflict, type HomeEntry, HomeError, type HomeFile } from "./home";
import { isDocumentPath } from "./paths";

type Listener = Parameters<Home["watch"]>[0];
/** Null says that anything may have changed. */
type News = Array<[path: string, entry: HomeEntry | null]> | null;

interface Write {
  path: string;
  bytes: Uint8Array<ArrayBuffer>;
  seen: string | null;
}

const MOST_BYTES_TOGETHER = 16 * 1024 * 1024;
const LONGEST_RETRY_MS = 2000;

const refusal = (status: number, message: string) => new (status === 409 ? HomeConflict : HomeError)(message);

export class ServedHome implements Home {
  /** Settles once the server has heard of the latest `watch`, or cannot. A list made sooner could miss a change. */
  private watching?: Promise<void>;

  /** A request costs far more than a document does, so those that are read or written at about the same time share one. */
  private readonly readWithOthers = gathering(async (paths: string[]) => {
    if (paths.length === 1) return [await this.readAlone(paths[0] as string)];
    const files = await this.readSeveral(paths).catch(() => []);
    // Whatever does not come with the others is asked for by itself, which also brings the reason why.
    return paths.map((path, index) => files[index] ?? this.readAlone(path));
  });
  private readonly writeWithOthers = gathering(async (writes: Write[]) => {
    const size = writes.reduce((sum, { bytes }) => sum + bytes.length, 0);
    if (writes.length > 1 && size <= MOST_BYTES_TOGETHER) return this.writeSeveral(writes);
    const versions = writes.map((write) => this.writeAlone(write));
    await Promise.allSettled(versions);
    return versions;
  });

  constructor(private readonly id: string) {}

  /** `onlyFile` is the path of a file that was opened without its folder. */
  async about(): Promise<{ name: string; onlyFile: string | null }> {
    return (await this.ask("about")).json();
  }

  async list({ notes } = { notes: false }): Promise<HomeEntry[]> {
    await this.watching;
    return (await this.ask("list", notes ? { notes: "yes" } : {})).json();
  }

  read(path: string): Promise<HomeFile | null> {
    return isDocumentPath(path) ? this.readWithOthers(path) : this.readAlone(path);
  }

  /** The reply is a line that gives each file's version and length, and then their bytes. */
  private async readSeveral(paths: string[]): Promise<Array<HomeFile | null>> {
    const reply = new Uint8Array(
      await (await this.ask("read-several", {}, JSON.stringify(paths))).arrayBuffer(),
    );
    let end = reply.indexOf(10) + 1;
    const parts: Array<[string, number] | null> = JSON.parse(
      new TextDecoder().decode(reply.subarray(0, end)),
    );
    return parts.map((part) => {
      const start = end;
      end += part?.[1] ?? 0;
      return part && { version: part[0], bytes: reply.slice(start, end) };
    });
  }

  private async readAlone(path: string): Promise<HomeFile | null> {
    const reply = await this.ask("read", { path });
    const version = reply.headers.get("ETag");
    return version
      ? { bytes: new Uint8Array(await reply.arrayBuffer()), version: JSON.parse(version) }
      : null;
  }

  write(path: string, bytes: Uint8Array<ArrayBuffer>, seen: string | null): Promise<string> {
    const write = { path, bytes, seen };
    return isDocumentPath(path) ? this.writeWithOthers(write) : this.writeAlone(write);
  }

  /** The request is a line that gives each file's path, version and length, and then their bytes. Each can fail by itself. */
  private async writeSeveral(writes: Write[]): Promise<Array<Promise<string>>> {
    const line = JSON.stringify(
      writes.map(({ path, seen, bytes }) => [path.toWellFormed(), seen, bytes.length]),
    );
    const body = new Blob([line, "\n", ...writes.map(({ bytes }) => bytes)]);
    const outcomes: Array<[status: number, versionOrError: string]> = await (
      await this.ask("write-several", {}, await body.arrayBuffer())
    ).json();
    return outcomes.map(([status, text]) =>
      status === 200 ? Promise.resolve(text) : Promise.reject(refusal(status, text)),
    );
  }

  private async writeAlone({ path, bytes, seen }: Write): Promise<string> {
    return (await this.ask("write", seen === null ? { path } : { path, seen }, bytes)).json();
  }

  async move(from: string, to: string): Promise<void> {
    await this.ask("move", { path: from, to }, "");
  }

  async moveFolder(from: string, to: string): Promise<void> {
    await this.ask("move-folder", { path: from, to }, "");
  }

  async remove(path: string): Promise<void> {
    await this.ask("remove", { path }, "");
  }

  async filesWith(words: string[]): Promise<string[]> {
    return (await this.ask("search", {}, JSON.stringify(words.map((word) => word.toWellFormed())))).json();
  }

  /** Over a socket, which does not count among the six requests that a browser allows all tabs together. */
  watch(listener: Listener): () => void {
    let socket: WebSocket;
    let cancelRetry = () => {};
    let failures = 0;
    const connect = (settle?: () => void) => {
      socket = new WebSocket(`${location.origin.replace("http", "ws")}/folders/${this.id}/watch`);
      socket.onopen = () => socket.send(standaloneKey() ?? "");
      socket.onmessage = ({ data }) => {
        const news: News = JSON.parse(data);
        if (!news || failures) listener();
        for (const [path, entry] of news ?? []) listener(path, entry);
        failures = 0;
        settle?.();
      };
      socket.onclose = () => {
        // The listener then finds out why, and can say that the folder is out of reach.
        if (!failures) listener();
        cancelRetry = retrySocket({
          server: location.origin,
          failures: failures++,
          longestDelayMs: LONGEST_RETRY_MS,
          connect,
        });
        settle?.();
      };
    };
    let settle = () => {};
    this.watching = new Promise((resolve) => {
      settle = resolve;
    });
    connect(settle);
    return () => {
      cancelRetry();
      Object.assign(socket, { onopen: null, onmessage: null, onclose: null }).close();
      settle();
    };
  }

  private async ask(action: string, query: Record<string, string> = {}, body?: BodyInit): Promise<Response> {
    const method = body === undefined ? "GET" : "POST";
    const address = `/folders/${this.id}/${action}?${new URLSearchParams(query)}`;
    const reply = await fetch(address, { method, body, headers: keyHeader() }).catch(() => {
      throw new HomeError(`The server that keeps this folder is not running. “${openCommand()}” starts it.`);
    });
    if (reply.ok) return reply;
    const { error = `The server answered ${reply.status}.` } = await reply.json().catch(() => ({}));
    throw refusal(reply.status, error);
  }
}
