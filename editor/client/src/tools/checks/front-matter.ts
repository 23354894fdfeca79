import type { Text } from "@codemirror/state";
import { ToolError } from "../../protocol/errors";
import { frontMatterEnd, isToml, settingsOf } from "../../text/front-matter";
import type { Draft } from "../editing/draft";

/** Why the document's front matter can't be read, if it has any and it can't. */
async function parseErrorOf(doc: Text): Promise<string | null> {
  const frontMatter = doc.sliceString(0, frontMatterEnd(doc));
  const { parse }: { parse(text: string): unknown } = isToml(frontMatter)
    ? await import("smol-toml")
    : await import("yaml");
  try {
    parse(settingsOf(frontMatter));
    return null;
  } catch (error) {
    return (error as Error).message.split("\n", 1)[0] as string;
  }
}

/** Site generators stop at front matter that does not parse, and one colon in a title is enough. */
export async function checkFrontMatter({ start, state, changes }: Draft): Promise<void> {
  const end = frontMatterEnd(state.doc);
  if (!end || !changes.invertedDesc.touchesRange(0, end - 1)) return;
  const fault = await parseErrorOf(state.doc);
  if (!fault || (await parseErrorOf(start.doc))) return;
  throw new ToolError(
    "INVALID_REQUEST",
    `This would break the front matter, so nothing was edited: ${fault.replace(/ at line .*/, "")}. A value with a colon or ` +
      "a leading symbol needs quotation marks. Change the front matter in an edit of its own.",
  );
}
