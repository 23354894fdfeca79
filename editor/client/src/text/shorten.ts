/** The first `length` UTF-16 units of a text, or one fewer if the cut would split a character in two. */
export function prefixOf(text: string, length: number): string {
  return text.slice(0, length).replace(/[\ud800-\udbff]$/, "");
}

/** The text itself if it is short enough, and otherwise its start with an ellipsis. */
export function shortened(text: string, longest: number): string {
  return text.length > longest ? `${prefixOf(text, longest)}…` : text;
}
