// What the writer has set up, as this browser remembers it.
import type { Signal } from "@preact/signals-core";
import type { Offer, OwnModel } from "../protocol/generated-assistant";
import type { Preferences } from "../storage/preferences";

/** An offer is kept whole, so that the page can name it before it has asked the server. */
export type Choice = Offer | "own" | "clients";

export interface StoredModel {
  model: OwnModel;
  /** Who gets the text, in words for the writer. */
  recipient: string;
}

export function choiceIn(preferences: Preferences): Signal<Choice | null> {
  return preferences.shared<Choice | null>("assistant-choice", null);
}

export function ownModelIn(preferences: Preferences): Signal<StoredModel | null> {
  return preferences.shared<StoredModel | null>("assistant-model", null);
}

export function chatAboutIn(preferences: Preferences): Signal<"document" | "project"> {
  return preferences.ofTab<"document" | "project">("chat-about", "document");
}

/** The recipient that the page last named, for a writer who has chosen nobody. */
export function lastNamedIn(preferences: Preferences): Signal<string> {
  return preferences.shared("assistant-named", "");
}

/**
 * Erases the writer's key. The choice stays "own", or their text would go to the server's model without their asking.
 */
export function forgetKey(preferences: Preferences): void {
  const stored = ownModelIn(preferences);
  if (stored.peek()?.model.key) stored.value = null;
}
