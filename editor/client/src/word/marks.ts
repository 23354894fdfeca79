// What Word has no place for, an export keeps where Word does not show it, so that it opens here as it was.

/** The title of a diagram's picture, whose description is its source. */
export const DIAGRAM_TITLE = "Mermaid diagram";

const LONGEST_BOOKMARK = 40;

/** The name of a bookmark in a block of code. It can hold only letters, digits and underscores. */
export function languageBookmark(info: string, number: number): string | undefined {
  const language = /^[\w+#.-]*/.exec(info)?.[0] ?? "";
  const spelled = language.replace(/[^a-z\d]/gi, (sign) => `_${sign.charCodeAt(0).toString(16)}`);
  const name = `_Code${number}_${spelled}`;
  return language && name.length <= LONGEST_BOOKMARK ? name : undefined;
}

export function languageOfBookmark(name: string): string | undefined {
  const language = /^_Code\d+_(\w+)$/
    .exec(name)?.[1]
    ?.replace(/_([2-7][\da-f])/g, (_, code) => String.fromCharCode(Number.parseInt(code, 16)));
  return language?.match(/^[\w+#.-]+/)?.[0];
}
