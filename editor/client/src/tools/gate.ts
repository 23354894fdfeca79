// The writer's two switches for agents: Paused and Suggest.
import type { Signal } from "@preact/signals-core";
import { ToolError } from "../protocol/errors";
import type { Preferences } from "../storage/preferences";

export function agentsPaused(preferences: Preferences): Signal<boolean> {
  return preferences.ofTab("agents-paused", false);
}

/**
 * Suggest mode is shared by all tabs and is stored, so that opening a new tab never lets edits into files unasked.
 */
export function agentsSuggest(preferences: Preferences): Signal<boolean> {
  return preferences.shared("agents-suggest", false);
}

export function checkNotPaused(preferences: Preferences): void {
  if (!agentsPaused(preferences).peek()) return;
  throw new ToolError(
    "AGENTS_PAUSED",
    "The writer has paused agents on this tab, and nothing changed. Wait until they resume.",
  );
}
