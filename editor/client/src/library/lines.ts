import { ToolError } from "../protocol/errors";
import { MAX_PAYLOAD_BYTES, MAX_RESULT_BYTES, type Page } from "../protocol/generated";
import { withStandIns } from "../text/images";
import { prefixOf } from "../text/shorten";
import { jsonBytes } from "../text/size";

const DEFAULT_LINES = 500;

/** Binary search for the largest count up to `most` that fits. Zero if none does. */
function mostThatFit(most: number, fits: (count: number) => boolean): number {
  if (fits(most)) return most;
  let [fitting, tooMany] = [0, most];
  while (tooMany - fitting > 1) {
    const middle = (fitting + tooMany) >> 1;
    if (fits(middle)) fitting = middle;
    else tooMany = middle;
  }
  return fitting;
}

/**
 * The result of `get_page`: the page with its text from line `start` on. Given `most`, it holds that many lines, up
 * to the relay's limit. Otherwise it holds as much as MCP clients display without cutting.
 */
export function withLines(page: Page, text: string, start: number, most: number | null) {
  const lines = (most ? text : withStandIns(text)).split("\n");
  if (start > lines.length) {
    throw new ToolError("INVALID_REQUEST", `start_line is past the end: the page has ${lines.length} lines.`);
  }
  const limit = most ? MAX_PAYLOAD_BYTES : MAX_RESULT_BYTES;
  const fits = (result: { content: string }) => result.content.length <= limit && jsonBytes(result) <= limit;
  const wanted = lines.slice(start - 1, start - 1 + (most ?? DEFAULT_LINES));
  const wholeLines = (count: number) => ({
    ...page,
    content: wanted.slice(0, count).join("\n"),
    total_lines: lines.length,
    ...(start + count <= lines.length && { next_line: start + count }),
  });
  const count = mostThatFit(wanted.length, (tried) => fits(wholeLines(tried)));
  if (count) return wholeLines(count);

  const line = wanted[0] as string;
  const advice = most
    ? "No result can hold more."
    : `To get more of it, pass start_line ${start} and max_lines 1.`;
  const partOfLine = (length: number) => ({
    ...wholeLines(1),
    content: prefixOf(line, length),
    note: `Line ${start} has ${line.length} characters, and is cut. ${advice}`,
  });
  return partOfLine(mostThatFit(Math.min(line.length, limit), (length) => fits(partOfLine(length))));
}
