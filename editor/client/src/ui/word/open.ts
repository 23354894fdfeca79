// The part of opening Word files that is in the first load.
import type { App } from "../app";
import type { Options } from "./open-as-document";

/** With the formats that people take for Word's, whose refusal then says what to do. */
export const isWordPath = (path: string) => /\.(?:do[ct][xm]?|odt|rtf)$/i.test(path);

export async function openWordFile(app: App, file: File, options: Options = {}): Promise<void> {
  const began = Date.now();
  await (await import("./open-as-document")).openAsDocument(app, file, began, options);
}
