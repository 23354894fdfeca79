import { signal } from "@preact/signals";
import type { ComponentType } from "preact";
import type { DocumentRecord } from "../../storage/database";

/** What other features add to the Documents panel: above the list, under each name, and below the list. */
export const documentParts = {
  header: [] as ComponentType[],
  row: [] as ComponentType<{ record: DocumentRecord }>[],
  footer: [] as ComponentType[],
};

/** The IDs to list, in order. Null lists every document, the last edited first. */
export const shownDocuments = signal<string[] | null>(null);
