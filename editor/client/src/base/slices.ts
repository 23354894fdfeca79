const SLICE_MS = 15;

/**
 * Yields to the event loop, so that the page can handle keys and draw. Timers won't do: hidden tabs throttle them.
 */
export function pause(): Promise<unknown> {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(null);
  return new Promise((resolve) => {
    port1.onmessage = resolve;
  }).finally(() => port1.close());
}

/** Like `Array.from` for a slow iterator: it pauses every few milliseconds, to keep the page responsive. */
export async function inSlices<Item>(items: Iterable<Item>): Promise<Item[]> {
  const all: Item[] = [];
  let start = performance.now();
  for (const item of items) {
    all.push(item);
    if (performance.now() - start < SLICE_MS) continue;
    await pause();
    start = performance.now();
  }
  return all;
}
