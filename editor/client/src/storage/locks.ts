/** A page that is reloading may still hold its locks for a moment. */
export const RELOAD_PATIENCE_MS = 1500;

/** Takes a lock shared by this browser's tabs. Gives its release, or null when another tab keeps it. */
export function takeLock(name: string, patienceMs = 0): Promise<(() => void) | null> {
  const options = patienceMs ? { signal: AbortSignal.timeout(patienceMs) } : { ifAvailable: true };
  return new Promise((resolve) => {
    const hold = (lock: Lock | null) =>
      new Promise<void>((release) => (lock ? resolve(() => release()) : release()));
    const refuse = () => resolve(null);
    navigator.locks.request(name, options, hold).then(refuse, refuse);
  });
}
