// The quick actions that there are.
import type { Signal } from "@preact/signals-core";
import type { Preferences } from "../storage/preferences";

export interface Action {
  title: string;
  instruction: string;
  /** Its answer follows the passage, and does not replace it. */
  continues?: boolean;
}

export const REWRITES: Action[] = [
  {
    title: "Fix spelling and grammar",
    instruction: "Fix the spelling, grammar and punctuation. Change nothing else.",
  },
  { title: "Shorten", instruction: "Make this shorter, keeping its meaning and voice." },
  { title: "Expand", instruction: "Make this longer, with more detail in the same voice." },
  { title: "Simplify", instruction: "Say this in plainer words and shorter sentences." },
];

export const CONTINUE: Action = {
  title: "Continue writing",
  instruction: "Continue from the end of this, in the same voice, for at most a paragraph.",
  continues: true,
};

export function translation(language: string): Action {
  return { title: `Translate into ${language}`, instruction: `Translate this into ${language}.` };
}

export function languageIn(preferences: Preferences): Signal<string> {
  return preferences.shared("assistant-language", "");
}

export function ownActionsIn(preferences: Preferences): Signal<Action[]> {
  return preferences.shared<Action[]>("assistant-actions", []);
}
