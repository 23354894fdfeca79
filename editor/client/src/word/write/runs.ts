// Text with one format, as Word's runs.
import type { Format, Revision } from "./model";
import { around, escaped, property } from "./xml";

const RTL = String.raw`\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc`;
const HAS_RTL = new RegExp(`[${RTL}]`);
/** Word orders punctuation by the run that it is in, so in a right-to-left paragraph all but these are marked. */
const LTR_STRETCH = new RegExp(String.raw`([\p{L}--[${RTL}]](?:[^${RTL}]*[[\p{L}\p{N}]--[${RTL}]])?)`, "v");
const RTL_STRETCH = new RegExp(String.raw`([${RTL}](?:[\P{L}${RTL}]*[${RTL}])?)`, "v");

/** By its first letter. */
export function readsFromRight(text: string): boolean {
  return HAS_RTL.test(/\p{L}/u.exec(text)?.[0] ?? "");
}

export interface RunLook {
  format: Format;
  /** A character style, which code has anyway. */
  style?: string;
  revision?: Revision;
  inRightToLeft?: boolean;
}

/** The order is the schema's. */
function propertiesOf({ format, style }: RunLook, isRightToLeft: boolean): string {
  const isLinkedCode = format.code && style === "Hyperlink";
  return around(
    "w:rPr",
    property("rStyle", format.code ? "VerbatimChar" : style) +
      (format.bold ? "<w:b/><w:bCs/>" : "") +
      (format.italic ? "<w:i/><w:iCs/>" : "") +
      (format.strike ? "<w:strike/>" : "") +
      (isLinkedCode ? property("color", "0563C1") : "") +
      (format.highlight ? property("highlight", "yellow") : "") +
      (format.underline ? property("u", "single") : "") +
      property("vertAlign", format.script) +
      (isRightToLeft ? "<w:rtl/>" : ""),
  );
}

export function run(content: string, look: RunLook, isRightToLeft = false): string {
  return `<w:r>${propertiesOf(look, isRightToLeft)}${content}</w:r>`;
}

/** Its tabs and line breaks are Word's own. */
export function textRuns(text: string, look: RunLook): string {
  const tag = look.revision?.kind === "del" ? "w:delText" : "w:t";
  const piece = (part: string) =>
    part === "\t"
      ? "<w:tab/>"
      : part === "\n"
        ? "<w:br/>"
        : part && `<${tag} xml:space="preserve">${escaped(part)}</${tag}>`;
  const content = (stretch: string) =>
    stretch
      .split(/([\t\n])/)
      .map(piece)
      .join("");
  const { inRightToLeft = false, format } = look;
  if (!HAS_RTL.test(text) && (!inRightToLeft || format.code)) return run(content(text), look);
  const stretches = text.split(inRightToLeft ? LTR_STRETCH : RTL_STRETCH);
  return stretches
    .map((stretch, index) => stretch && run(content(stretch), look, inRightToLeft === (index % 2 === 0)))
    .join("");
}

/** A value that Word works out, and what it shows until then. */
export function field(instruction: string, shown: string, look: RunLook): string {
  const mark = (type: string) => run(`<w:fldChar w:fldCharType="${type}"/>`, look);
  const tag = look.revision?.kind === "del" ? "w:delInstrText" : "w:instrText";
  const code = run(`<${tag} xml:space="preserve"> ${escaped(instruction)} </${tag}>`, look);
  return mark("begin") + code + mark("separate") + textRuns(shown, look) + mark("end");
}
