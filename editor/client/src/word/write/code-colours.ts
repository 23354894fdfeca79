// Colours code as the preview does. It comes after the comparing, since a new colour is no change to review.
import { decodeHTML } from "entities/decode";
import { render } from "../../preview/renderers/code";
import type { Format, Inline } from "./model";
import { CODE_COLOURS } from "./styles";

const STYLE_OF_CLASS = new Map(
  Object.entries(CODE_COLOURS).flatMap(([style, { classes }]) =>
    classes.split(" ").map((name) => [name, style] as const),
  ),
);

/** Where each stretch of one colour ends. */
function stretchesIn(html: string): Array<{ end: number; style?: string }> {
  const open: Array<string | undefined> = [];
  let end = 0;
  return [...html.matchAll(/<span class="(?:hljs-)?([\w-]+)[^>]*>|<\/span>|([^<]+)/g)].flatMap(
    ([, name, text]) => {
      if (name) open.push(STYLE_OF_CLASS.get(name) ?? open.at(-1));
      else if (!text) open.pop();
      else {
        end += decodeHTML(text).length;
        return { end, style: open.at(-1) };
      }
      return [];
    },
  );
}

export function coloured(inlines: Inline[], language: string): Inline[] {
  const codeOf = (inline: Inline) =>
    inline.kind === "text" && inline.revision?.kind !== "del" ? inline.text : "";
  const html = render({ kind: "code", source: inlines.map(codeOf).join(""), variant: language });
  if (!html) return inlines;
  const stretches = stretchesIn(html);
  let [index, position] = [0, 0];
  return inlines.flatMap((inline) => {
    const [code, start] = [codeOf(inline), position];
    const parts: Inline[] = [];
    const formats: Record<string, Format> = {};
    const formatFor = (colour?: string) => {
      if (!colour) return inline.format;
      formats[colour] ??= { ...inline.format, colour };
      return formats[colour];
    };
    while (position < start + code.length) {
      const { end = Infinity, style } = stretches[index] ?? {};
      const text = code.slice(position - start, end - start);
      parts.push({ ...inline, kind: "text", text, format: formatFor(style) });
      position += text.length;
      if (position === end) index++;
    }
    return code ? parts : inline;
  });
}
