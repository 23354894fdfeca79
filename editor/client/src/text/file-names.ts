/** An extension must start with a letter, so “Draft v1.2” has none. */
const EXTENSION = /\.[a-z]\w{0,7}$/i;

export function withExtension(name: string): string {
  return EXTENSION.test(name) ? name : `${name}.md`;
}

export function beforeExtension(name: string, addition: string): string {
  const stem = name.replace(EXTENSION, "");
  return stem + addition + name.slice(stem.length);
}

/** For a file's name or path. Whatever follows the last dot goes, so it is not for a title such as “Draft v1.2”. */
export function withoutEnding(path: string): string {
  return path.replace(/\.\w+$/, "");
}
