const FIRST_DELAY_MS = 250;
const BLIND_ATTEMPTS = 3;
const ANSWER_TIMEOUT_MS = 20_000;
/** What a proxy says for a server that is down. */
const BAD_GATEWAY = [502, 504];

interface Retry {
  /** The server's `http` or `https` address. */
  server: string;
  failures: number;
  longestDelayMs: number;
  connect(): void;
}

/**
 * Calls `connect` when a WebSocket is worth trying again. Gives a function that cancels that.
 * Firefox holds each attempt back for longer after every failed one, up to a minute, and a reload doesn't reset
 * that. So a server that stays away is awaited over plain HTTP.
 */
export function retrySocket({ server, failures, longestDelayMs, connect }: Retry): () => void {
  let timer: ReturnType<typeof setTimeout>;
  let isCancelled = false;
  function wait(count: number): void {
    // Jitter spreads out the tabs of a restarted server.
    const delay = Math.min(FIRST_DELAY_MS * 2 ** count, longestDelayMs) * (0.5 + Math.random());
    timer = setTimeout(async () => {
      const isWorthTrying = count < BLIND_ATTEMPTS || (await answers(server));
      if (isCancelled) return;
      if (isWorthTrying) connect();
      else wait(count + 1);
    }, delay);
  }
  wait(failures);
  return () => {
    isCancelled = true;
    clearTimeout(timer);
  };
}

function answers(server: string): Promise<boolean> {
  // The extension asks from another origin, and needs only to know that something answered.
  const options = { mode: "no-cors", cache: "no-store", credentials: "omit" } as const;
  return fetch(new URL("/health", server), {
    ...options,
    signal: AbortSignal.timeout(ANSWER_TIMEOUT_MS),
  }).then(
    ({ status }) => !BAD_GATEWAY.includes(status),
    () => false,
  );
}
