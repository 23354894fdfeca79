import {
  type Completion,
  type CompletionContext,
  type CompletionResult,
  pickedCompletion,
} from "@codemirror/autocomplete";
import type { EditorState, Extension } from "@codemirror/state";
import { type Choice, choicesFor, type OpenLink, openLinkIn } from "../../links/choices";
import type { LinkScope } from "../../links/scope";
import { completing } from "../completion";
import { isInCode } from "./around";

/** How far from the cursor a link's marks are looked for. */
const REACH = 300;

/** The rest of an address that the cursor is in, then whatever else the link has, up to its closing mark. */
const ENDS = {
  wiki: { rest: /^([^[\]|#\\]*)([^[\]]*\]\])/, mark: "]]" },
  plain: { rest: /^([^\s()#]*)([^\s()]*(?: +"[^"]*")?\))/, mark: ")" },
  angled: { rest: /^([^<>#]*)([^<>]*>[^()]*\))/, mark: ">)" },
};

function completionOf({ label, detail, insert }: Choice, { syntax }: OpenLink): Completion {
  const { rest, mark } = ENDS[syntax];
  return {
    label,
    detail,
    apply(view, completion, from, to) {
      const after = view.state.sliceDoc(to, Math.min(to + REACH, view.state.doc.lineAt(to).to));
      const [, replaced = "", end] = rest.exec(after) ?? [];
      view.dispatch({
        changes: { from, to: to + replaced.length, insert: end ? insert : insert + mark },
        selection: { anchor: from + insert.length + (end ?? mark).length },
        userEvent: "input.complete",
        annotations: pickedCompletion.of(completion),
      });
    },
  };
}

function openLinkAt(state: EditorState, position: number): OpenLink | null {
  return openLinkIn(state.sliceDoc(Math.max(position - REACH, state.doc.lineAt(position).from), position));
}

/** Offers files after `[[` and `](`, and headings after their `#`. */
export function linkCompletion(scope: LinkScope): Extension {
  async function source({ state, pos }: CompletionContext): Promise<CompletionResult | null> {
    const link = openLinkAt(state, pos);
    if (!link || isInCode(state, pos)) return null;
    const options = (await choicesFor(link, scope)).map((choice) => completionOf(choice, link));
    return { from: pos - (link.fragment ?? link.path).length, options, filter: false };
  }
  return completing((state) => Boolean(openLinkAt(state, state.selection.main.head)), source);
}
