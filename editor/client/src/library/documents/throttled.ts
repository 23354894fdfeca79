const INTERVAL_MS = 1000;

/**
 * Calls `callback` at most once a second: at once the first time, and later with the latest arguments. Embedding
 * reports its progress far more often than that, and each report redraws the page.
 */
export function throttled<Values extends unknown[]>(
  callback: (...values: Values) => unknown,
): (...values: Values) => void {
  let isCoolingDown = false;
  let waiting: Values | null = null;
  function passOn(): void {
    isCoolingDown = waiting !== null;
    if (!waiting) return;
    callback(...waiting);
    waiting = null;
    setTimeout(passOn, INTERVAL_MS);
  }
  return (...values) => {
    waiting = values;
    if (!isCoolingDown) passOn();
  };
}
