// How the writer wants things written: a Markdown document that goes to every agent.

import type { Signal } from "@preact/signals-core";
import { storedText } from "../storage/documents";
import type { Preferences } from "../storage/preferences";
import { prefixOf } from "../text/shorten";
import type { Project } from "./project";

export const STYLE_NOTES = "STYLE.md";
export const LONGEST_STYLE_NOTES = 6000;

/** The ID of the loose document that holds them. A name alone would share a file that was merely opened. */
export function looseStyleNotes(preferences: Preferences): Signal<string | null> {
  return preferences.shared<string | null>("style-notes", null);
}

/** By the listing's entry, which is replaced whenever the file changes. */
const readFromFiles = new WeakMap<object, string | null>();

async function wholeText(project: Project, preferences: Preferences): Promise<string | null> {
  const folder = project.folders.current.peek();
  if (!folder) {
    const id = looseStyleNotes(preferences).peek();
    if (!id) return null;
    await project.settled();
    const session = project.sessions.find((each) => each.id === id);
    if (session) return session.state.doc.toString();
    const stored = await project.documents.load(id);
    return stored ? storedText(stored) : null;
  }
  await folder.listing.ready;
  const entry = folder.listing.files.get(STYLE_NOTES);
  if (!entry || !folder.isOpenToAgents(STYLE_NOTES)) return null;
  if (!folder.isOnDisk || folder.sessionAt(STYLE_NOTES)) return folder.textAt(STYLE_NOTES);
  if (!readFromFiles.has(entry)) readFromFiles.set(entry, await folder.textAt(STYLE_NOTES));
  return readFromFiles.get(entry) ?? null;
}

/** Those of the open folder, or else of the loose documents. Null if there are none. */
export async function styleNotesOf(project: Project, preferences: Preferences): Promise<string | null> {
  const text = (await wholeText(project, preferences))?.trim();
  if (!text) return null;
  if (text.length <= LONGEST_STYLE_NOTES) return text;
  return `${prefixOf(text, LONGEST_STYLE_NOTES)}… (cut here: the rest is in ${STYLE_NOTES})`;
}
