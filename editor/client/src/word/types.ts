// What goes into a Word file and what comes out of one, in terms of Markdown.

/** One author's insertion, deletion or replacement. */
export interface TrackedChange {
  from: number;
  to: number;
  insert: string;
  author: string;
}

export interface WordComment {
  author: string;
  text: string;
  /** In ISO 8601. Word leaves it out when it removes personal details. */
  time: string | null;
}

export interface WordThread {
  from: number;
  to: number;
  messages: WordComment[];
  resolved: boolean;
}

export interface ReviewedText {
  /** The Markdown with every tracked change rejected. */
  before: string;
  /** At positions in `before`, in order and without overlap. */
  changes: TrackedChange[];
  /** At positions in the Markdown with every tracked change accepted. */
  threads: WordThread[];
}
