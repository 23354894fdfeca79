import type { Signal } from "@preact/signals-core";
import type { Preferences } from "../storage/preferences";

/** The hosts (`URL.host`) that the writer has allowed documents and agents to reach. */
export function allowedHosts(preferences: Preferences): Signal<string[]> {
  return preferences.shared<string[]>("allowed-hosts", []);
}

export function allowHost(preferences: Preferences, host: string): void {
  const hosts = allowedHosts(preferences);
  hosts.value = [...new Set([...hosts.value, host])];
}
