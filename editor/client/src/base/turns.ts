/** Creates a queue. Each action starts when the one before it has ended, whether that succeeded or failed. */
export function takingTurns(): <Result>(action: () => Promise<Result>) => Promise<Result> {
  let last: Promise<unknown> = Promise.resolve();
  return (action) => {
    const done = last.then(action);
    last = done.catch(() => {});
    return done;
  };
}

/**
 * Batches single calls. Items that arrive in the same tick, or while `run` is busy, go to one call of `run`, which
 * must return a result for each, in order.
 */
export function gathering<Item, Result>(
  run: (items: Item[]) => Promise<Array<Result | Promise<Result>>>,
): (item: Item) => Promise<Result> {
  const inTurn = takingTurns();
  const waiting: Item[] = [];
  let results: ReturnType<typeof run>;
  return async (item) => {
    const index = waiting.push(item) - 1;
    if (!index) results = inTurn(() => run(waiting.splice(0)));
    return (await results)[index] as Result;
  };
}

/** Gives a function that runs `action` in a microtask: once, however often it is called until then. */
export function oncePerTick(action: () => void): () => void {
  let isDue = false;
  return () => {
    if (isDue) return;
    isDue = true;
    queueMicrotask(() => {
      isDue = false;
      action();
    });
  };
}

const AT_ONCE = 16;

/** Runs `action` on each item, but on only a few at a time. A failure is thrown once no action is running. */
export async function aFewAtOnce<Item>(
  items: Iterable<Item>,
  action: (item: Item) => Promise<unknown>,
): Promise<void> {
  const waiting = [...items].values();
  const work = async () => {
    for (const item of waiting) await action(item);
  };
  for (const result of await Promise.allSettled(Array.from({ length: AT_ONCE }, work)))
    if (result.status === "rejected") throw result.reason;
}
