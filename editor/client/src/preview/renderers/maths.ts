import { renderToString } from "katex";
import type { Embed } from "../types";

/** Without `trust`, KaTeX refuses the commands that make links, images, classes and styles. */
export function render({ source, variant }: Embed): string {
  return renderToString(source, {
    displayMode: variant === "display",
    trust: false,
    strict: "ignore",
    throwOnError: false,
    errorColor: "var(--danger)",
    maxSize: 50,
  });
}
