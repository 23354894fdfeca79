// Apart from front-matter.ts, so that the two parsers stay out of the first load.
import { parse as parseToml } from "smol-toml";
import { isNode, parseDocument } from "yaml";
import { isToml, settingsOf } from "./front-matter";

/** The value under these keys, if any. Broken YAML gives what it can, and broken TOML, as while it is typed, nothing. */
export function settingIn(frontMatter: string, ...keys: string[]): unknown {
  const settings = settingsOf(frontMatter);
  if (!isToml(frontMatter)) {
    const node = parseDocument(settings, { schema: "failsafe" }).getIn(keys, true);
    return isNode(node) ? node.toJSON() : undefined;
  }
  try {
    return keys.reduce<unknown>((table, key) => Object(table)[key], parseToml(settings));
  } catch {
    return undefined;
  }
}
