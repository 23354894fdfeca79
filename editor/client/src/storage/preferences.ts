import { type Signal, signal } from "@preact/signals-core";
import { storagePrefix } from "./database";

/** An account's small settings, as signals that store themselves. */
export class Preferences {
  private readonly signals = new Map<string, Signal>();

  constructor(readonly accountId: string) {}

  /** Kept in localStorage, and the same in every tab. */
  shared<Value>(name: string, initial: Value): Signal<Value> {
    return this.stored(localStorage, name, initial);
  }

  /** Kept by this tab alone, across reloads. */
  ofTab<Value>(name: string, initial: Value): Signal<Value> {
    return this.stored(sessionStorage, name, initial);
  }

  private stored<Value>(area: Storage, name: string, initial: Value): Signal<Value> {
    const key = `${storagePrefix(this.accountId)}-${name}`;
    const known = this.signals.get(key);
    if (known) return known;
    const read = (): Value => JSON.parse(area.getItem(key) ?? JSON.stringify(initial));
    const value = signal(read());
    value.subscribe((latest) => {
      if (JSON.stringify(latest) !== JSON.stringify(read())) area.setItem(key, JSON.stringify(latest));
    });
    addEventListener("storage", (event) => {
      if (event.key === key && event.storageArea === area) value.value = read();
    });
    this.signals.set(key, value);
    return value;
  }
}
