// What the tools need of a browser and Node lacks. tests/e2e runs the same code on the real things.
import "fake-indexeddb/auto";
import fc from "fast-check";
import { afterAll, beforeEach } from "vitest";
import { MemoryStorage } from "./memory-storage";

fc.configureGlobal({ seed: Number(process.env.SEED ?? 20270102) });

// For `make test-quick`: a test is skipped when it comes to check a property.
if (process.env.SKIP_PROPERTIES) {
  beforeEach(({ skip }) => fc.configureGlobal({ ...fc.readConfigureGlobal(), beforeEach: () => skip() }));
}

// Test files share a process. The retries of one file's abandoned tabs would run for ever, and on a later file's
// fake clock there can be too many to finish.
const { setTimeout: startTimer } = globalThis;
const timers = [];
globalThis.setTimeout = (...given) => {
  timers.push(startTimer(...given));
  return timers.at(-1);
};
afterAll(() => {
  globalThis.setTimeout = startTimer;
  for (const timer of timers) clearTimeout(timer);
});

Map.groupBy ??= (items, keyOf) => {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
};

const heldLocks = new Set();

async function request(name, _options, hold) {
  if (heldLocks.has(name)) return hold(null);
  heldLocks.add(name);
  await hold({ name });
  heldLocks.delete(name);
}

Object.defineProperty(globalThis, "navigator", {
  value: { locks: { request, heldLocks } },
  configurable: true,
});
Object.assign(globalThis, {
  localStorage: new MemoryStorage(),
  sessionStorage: new MemoryStorage(),
  addEventListener() {},
  BroadcastChannel: class {
    postMessage() {}
  },
  reportError(error) {
    throw error;
  },
});
