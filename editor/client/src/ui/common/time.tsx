import { signal } from "@preact/signals";

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;

let ticker: ReturnType<typeof setInterval>;
const minutes = signal(0, {
  watched() {
    ticker = setInterval(() => minutes.value++, MINUTE);
  },
  unwatched: () => clearInterval(ticker),
});

function relativeTime(time: number, now = Date.now()): string {
  const age = now - time;
  if (age < MINUTE) return "just now";
  if (age >= 7 * DAY) return new Date(time).toLocaleDateString(undefined, { dateStyle: "medium" });
  const [length, unit] =
    age < HOUR
      ? ([MINUTE, "minute"] as const)
      : age < DAY
        ? ([HOUR, "hour"] as const)
        : ([DAY, "day"] as const);
  return new Intl.RelativeTimeFormat("en").format(-Math.floor(age / length), unit);
}

/** "5 minutes ago", kept current, with the exact time as its tooltip. */
export function Time({ at }: { at: number | string }) {
  void minutes.value;
  const date = new Date(at);
  return (
    <time dateTime={date.toISOString()} title={date.toLocaleString()}>
      {relativeTime(date.getTime())}
    </time>
  );
}
