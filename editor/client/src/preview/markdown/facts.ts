import { slug } from "github-slugger";
import type { Env, Token } from "markdown-it";
import type { Embed } from "../types";
import type { Cut } from "./cut";
import { type Divs, divsOf } from "./direction";
import { embedOf } from "./embed";
import { countEquations } from "./equations";
import { htmlHeadingsOf } from "./html-headings";
import { markdown } from "./syntax";

/** What other pieces need to know about this one: its definitions, headings and notes. */
export interface Facts {
  links: NonNullable<Env["references"]>;
  /** The anchor of each heading, before twins are told apart. */
  slugs: string[];
  notesDefined: string[];
  /** `from` is the note that makes the citation, or null for the text itself. */
  citations: { key: string; from: string | null }[];
  /** How many equation numbers it takes. */
  equations: number;
  divs: Divs;
  /** Its diagrams, and an empty formula if it has any. */
  samples: Embed[];
}

const MAY_HAVE_FACTS = /\]:|\[\^|\$|\\[([]|#[ \t]|#$|mermaid|math|<h[1-6]|<\/?div|\\begin|[=-][ \t]*$/im;
const NO_FACTS = JSON.stringify(gather([], {}));

/** As JSON, which is quick to compare. Null for most pieces. */
export function factsOf({ lead, text }: Cut): string | null {
  if (!MAY_HAVE_FACTS.test(text)) return null;
  const env: Env = {};
  const facts = JSON.stringify(gather(markdown.parse(lead + text, env), env));
  return facts === NO_FACTS ? null : facts;
}

export function noteKey(token: Token): string {
  return token.info.toLowerCase();
}

function gather(blocks: Token[], { references = {} }: Env): Facts {
  const tokens = blocks.flatMap((token) => token.children ?? token);
  const embeds = tokens.map(embedOf);
  const samples = embeds.filter((embed): embed is Embed => embed?.kind === "diagram");
  if (embeds.some((embed) => embed?.kind === "maths"))
    samples.push({ kind: "maths", source: "", variant: "" });
  return {
    links: references,
    slugs: blocks.flatMap((block, index) =>
      block.type === "heading_open"
        ? slugOf(blocks[index + 1] as Token)
        : htmlHeadingsOf(block).map(({ slug }) => slug),
    ),
    ...notesOf(tokens),
    equations: embeds.reduce((sum, embed) => sum + (embed ? countEquations(embed) : 0), 0),
    divs: divsOf(blocks),
    samples,
  };
}

function notesOf(tokens: Token[]): Pick<Facts, "notesDefined" | "citations"> {
  const notesDefined: string[] = [];
  const citations: Facts["citations"] = [];
  const open: string[] = [];
  for (const token of tokens) {
    if (token.type === "note_open") {
      // A second note with the same label is never published, so it goes by one that nothing can cite.
      open.push(notesDefined.includes(noteKey(token)) ? "" : noteKey(token));
      notesDefined.push(noteKey(token));
    }
    if (token.type === "note_close") open.pop();
    if (token.type === "note_reference") citations.push({ key: noteKey(token), from: open.at(-1) ?? null });
  }
  return { notesDefined, citations };
}

/** `info` is the ID that the heading's attributes give it. */
export function slugOf({ children, info }: Token): string {
  if (info) return info;
  const words =
    children?.filter(({ type }) => ["text", "code_inline", "maths", "emoji", "wiki_link"].includes(type)) ??
    [];
  return slug(words.map(({ content }) => content).join(""));
}
