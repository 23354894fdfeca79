import type { Extension, StateField } from "@codemirror/state";

export const storedSectionFields: Record<string, StateField<unknown>> = {};

export function sectionTracking(_idPrefix: string): Extension {
  return [];
}
