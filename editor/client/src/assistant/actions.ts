// The built-in quick actions, and the writer's own.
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

/** Has no instruction until the writer has named a language. */
export const TRANSLATE: Action = { title: "Translate…", instruction: "" };

export function translation(language: string): Action {
  return { title: `Translate into ${language}`, instruction: `Translate this into ${language}.` };
}

export function languageIn(preferences: Preferences): Signal<string> {
  return preferences.shared("assistant-language", "");
}

export function ownActionsIn(preferences: Preferences): Signal<Action[]> {
  return preferences.shared<Action[]>("assistant-actions", []);
}

/** All of them, in the order in which they are offered. */
export function actionsIn(preferences: Preferences): Action[] {
  const language = languageIn(preferences).value;
  const remembered = language ? [translation(language)] : [];
  return [...REWRITES, ...remembered, TRANSLATE, CONTINUE, ...ownActionsIn(preferences).value];
}
