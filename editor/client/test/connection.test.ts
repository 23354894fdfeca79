import { afterEach, expect, test, vi } from "vitest";
import { Connection } from "../src/connection/connection";

afterEach(() => {
  vi.unstubAllGlobals();
  vi.useRealTimers();
});

test.each([
  [0, 1],
  [1, 1],
  [2, 0],
])("a connection that drops %i pongs after a reply takes back %i", async (pongs, takenBack) => {
  const socket = { readyState: 1, send: vi.fn(), close() {} };
  vi.stubGlobal("WebSocket", new Proxy(Object.assign(class {}, { OPEN: 1 }), { construct: () => socket }));
  const redeliver = vi.fn();
  const answer = async (call) => call.ifUndelivered(redeliver) ?? {};
  const connection = new Connection({ address: "http://127.0.0.1", hello: {}, answer });
  connection.connect();
  const receive = (frame) => socket.onmessage({ data: JSON.stringify({ ...frame, now: Date.now() }) });
  receive({ type: "welcome" });
  receive({ type: "call", id: "1", caller: { id: "drafter" }, deadline: Date.now() + 90_000 });
  await expect.poll(() => socket.send).toHaveBeenCalled();
  for (let count = 0; count < pongs; count++) receive({ type: "pong" });
  connection.close();
  expect(redeliver).toHaveBeenCalledTimes(takenBack);
});

test.each([
  ["is down", () => Promise.reject(new TypeError("refused"))],
  ["is down behind a proxy", async () => new Response(null, { status: 502 })],
])("a server that %s is awaited without failed sockets, for which Firefox would wait", async (_, away) => {
  vi.useFakeTimers();
  let [attempts, isUp] = [0, false];
  class Socket {
    constructor() {
      attempts++;
      if (!isUp) setTimeout(() => this.onclose({ code: 1006 }));
    }
    close() {}
  }
  const health = vi.fn(async () => (isUp ? new Response() : away()));
  vi.stubGlobal("WebSocket", Socket);
  vi.stubGlobal("fetch", health);
  const connection = new Connection({ address: "http://127.0.0.1", hello: {} });
  connection.connect();
  await vi.advanceTimersByTimeAsync(600_000);
  expect(attempts).toBe(4);
  isUp = true;
  await vi.advanceTimersByTimeAsync(7500);
  expect(attempts).toBe(5);

  isUp = false;
  await vi.advanceTimersByTimeAsync(60_000);
  connection.close();
  health.mockClear();
  await vi.advanceTimersByTimeAsync(60_000);
  expect(health).not.toHaveBeenCalled();
});
