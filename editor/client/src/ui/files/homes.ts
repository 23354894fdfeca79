import type { DocumentRecord, Home } from "../../storage/database";

/** A file that the browser lets the page write back to. */
export interface FileHome extends Home {
  kind: "file";
  handle: FileSystemFileHandle;
  /** The file's time and size when it was last read or written. */
  stamp: string;
}

/** A file that was read or downloaded once, and that the page cannot reach again. */
export const DETACHED_FILE: Home = { kind: "detached-file", label: "a file" };

export const FILE_TYPES: FilePickerAcceptType[] = [
  { description: "Markdown", accept: { "text/markdown": [".md", ".markdown", ".mdx", ".txt"] } },
];

export const stampOf = (file: File): string => `${file.lastModified}:${file.size}`;

export function fileHome(handle: FileSystemFileHandle, file: File): FileHome {
  return { kind: "file", label: "a file", handle, stamp: stampOf(file) };
}

export function fileHomeOf({ home }: DocumentRecord): FileHome | null {
  return home?.kind === "file" ? (home as FileHome) : null;
}

export const hasFilePickers = (): boolean => typeof window.showSaveFilePicker === "function";
