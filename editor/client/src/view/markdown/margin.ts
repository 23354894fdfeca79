/** What the lists, quotes and footnotes around a block put before it on a line. */
const MARGIN = /^(?:[ \t>]|(?:[-+*]|\d{1,9}[.)])[ \t]|\[\^[^\]\s]+\]:)*/;

export function marginOf(line: string): string {
  return (MARGIN.exec(line) as RegExpExecArray)[0];
}

/** The margin that keeps a further line inside the same lists, quotes and footnotes. */
export function continued(margin: string): string {
  return margin.replace(/\[\^[^\]]+\]: */, "    ").replace(/[^\s>]/g, " ");
}

/** Whether the line is empty, but for the marks of any quotes that it is in. */
export function isBlank(line: string): boolean {
  return !/[^\s>]/.test(line);
}
