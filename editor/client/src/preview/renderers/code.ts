import highlighter from "highlight.js/lib/common";
import dockerfile from "highlight.js/lib/languages/dockerfile";
import haskell from "highlight.js/lib/languages/haskell";
import latex from "highlight.js/lib/languages/latex";
import powershell from "highlight.js/lib/languages/powershell";
import type { Embed } from "../types";

for (const [name, grammar] of Object.entries({ dockerfile, haskell, latex, powershell })) {
  highlighter.registerLanguage(name, grammar);
}

export function render({ source, variant: language }: Embed): string | null {
  return highlighter.getLanguage(language) ? highlighter.highlight(source, { language }).value : null;
}
