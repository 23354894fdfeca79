// Word's equations (OMML) as TeX.
import type { Findings } from "./findings";
import { type Accepts, cleaned, isPresent, UNTRACKED } from "./model";
import { ACCENTS, commandFor, FUNCTIONS } from "./tex-names";
import { attribute, child, childrenNamed, descendants, type Element, isOn, NOTHING, valueIn } from "./xml";

const ALPHABETS: Record<string, string> = {
  "double-struck": "mathbb",
  script: "mathcal",
  fraktur: "mathfrak",
  "sans-serif": "mathsf",
  monospace: "mathtt",
};
const MATRICES: Record<string, string> = { "()": "p", "[]": "b", "{}": "B", "||": "v", "‖‖": "V" };
const BRACES: Record<string, string> = { "⏞": "overbrace", "⏟": "underbrace" };
const TALL = /\\(?:frac|sum|prod|int|begin|binom)|\\atop/;
const ONE_SIGN = /^(?:\\[a-zA-Z]+|\\?.)$/u;

/** A command ends at the first sign that is no letter. */
const joined = (parts: string[]) =>
  parts.reduce(
    (tex, part) =>
      /^[\p{L}\d]/u.test(part) && /\\[a-zA-Z]+$/.test(tex.slice(-30)) ? `${tex} ${part}` : tex + part,
    "",
  );

const signs = (text: string) => joined([...text].map(commandFor));
const script = (mark: string, tex: string) => (tex ? mark + (/^[a-z\d]$/i.test(tex) ? tex : `{${tex}}`) : "");
const base = (tex: string) =>
  ONE_SIGN.test(tex) || (/^[^_^]+$/.test(tex) && /^\d+$|^\\\w+\{[^{}]*\}$|^(?:\\left)?[([].*[)\]]$/.test(tex))
    ? tex
    : `{${tex}}`;

function runOf(run: Element): string {
  const text = cleaned(
    run.children.map((each) => (/:(?:t|delText)$/.test(each.name) ? each.text : "")).join(""),
  );
  const properties = child(run, "m:rPr");
  const style = valueIn(properties, "m:sty");
  const alphabet = ALPHABETS[valueIn(properties, "m:scr") ?? ""];
  if (isOn(child(properties, "m:nor")) && /[^\u2000-\u200b]/.test(text))
    return `\\text{${text.replace(/[{}%$&#_\\^~]/g, (sign) => ("\\^~".includes(sign) ? `\\char"${sign.charCodeAt(0).toString(16)}{}` : `\\${sign}`))}}`;
  if (alphabet) return `\\${alphabet}{${signs(text)}}`;
  if (style === "b" || style === "bi") return `\\${style === "b" ? "mathbf" : "boldsymbol"}{${signs(text)}}`;
  if (style !== "p") return signs(text);
  const upright = (word: string) => (FUNCTIONS.has(word) ? `\\${word}` : `\\mathrm{${word}}`);
  return joined(text.split(/([a-zA-Z]+)/).map((part, index) => (index % 2 ? upright(part) : signs(part))));
}

class Equation {
  constructor(
    private readonly findings: Findings,
    private readonly accepts: Accepts,
  ) {}

  all({ children }: Element): string {
    return joined(children.map((each) => this.one(each)));
  }

  private isThere(elements: Element[]): boolean {
    return isPresent(this.findings.tracking(elements, UNTRACKED), this.accepts);
  }

  private one(element: Element): string {
    const { name } = element;
    const properties = child(element, `${name}Pr`);
    if (name.endsWith("Pr") || !this.isThere([element])) return "";
    const part = (inner: string) => this.all(child(element, `m:${inner}`));
    const setting = (inner: string) => valueIn(properties, `m:${inner}`);
    const scripts = () => script("_", part("sub")) + script("^", part("sup"));
    if (!this.isThere(child(properties, "m:ctrlPr").children)) return this.all(element);
    switch (name) {
      case "m:r":
      case "w:r": {
        // Word tracks a change to an equation inside the run.
        const [tracked] = element.children.filter((each) => /^w:(?:ins|del)$/.test(each.name));
        return !tracked ? runOf(element) : this.one({ ...tracked, children: [{ ...tracked, name }] });
      }
      case "m:f":
        if (setting("type") === "noBar") return `{${part("num")} \\atop ${part("den")}}`;
        return setting("type") === "lin"
          ? `${base(part("num"))}/${base(part("den"))}`
          : `\\frac{${part("num")}}{${part("den")}}`;
      case "m:sSub":
      case "m:sSup":
      case "m:sSubSup":
        return base(part("e")) + scripts();
      case "m:sPre":
        return `{}${scripts()}${base(part("e"))}`;
      case "m:rad":
        return `\\sqrt${part("deg").replace(/.+/, "[$&]")}{${part("e")}}`;
      case "m:nary":
        return `${commandFor(setting("chr") ?? "∫")}${scripts()} ${part("e")}`;
      case "m:d":
        return this.delimited(
          element,
          setting("begChr") ?? "(",
          setting("sepChr") ?? "|",
          setting("endChr") ?? ")",
        );
      case "m:func":
        return joined([
          part("fName").replace(/^[a-z]+/, (word) => (FUNCTIONS.has(word) ? `\\${word}` : word)),
          part("e"),
        ]);
      case "m:limLow":
      case "m:limUpp": {
        const [main, isLow] = [
          part("e").replace(/^[a-z]+$/, (word) => (FUNCTIONS.has(word) ? `\\${word}` : word)),
          name === "m:limLow",
        ];
        const brace = BRACES[part("lim")];
        if (brace) return `\\${brace}{${main}}`;
        const takesLimits = FUNCTIONS.has(main.slice(1)) || /^\\(?:under|over)brace/.test(main);
        return takesLimits
          ? main + script(isLow ? "_" : "^", part("lim"))
          : `\\${isLow ? "under" : "over"}set{${part("lim")}}{${main}}`;
      }
      case "m:acc":
        return `\\${ACCENTS[setting("chr") ?? ""] ?? "hat"}{${part("e")}}`;
      case "m:bar":
        return `\\${setting("pos") === "top" ? "over" : "under"}line{${part("e")}}`;
      case "m:groupChr": {
        const sign = setting("chr") ?? "⏟";
        if (BRACES[sign]) return `\\${BRACES[sign]}{${part("e")}}`;
        return `\\${setting("pos") === "top" ? "over" : "under"}set{${signs(sign)}}{${part("e")}}`;
      }
      case "m:borderBox":
        return `\\boxed{${part("e")}}`;
      case "m:phant":
        return isOn(child(properties, "m:show")) === false ? `\\phantom{${part("e")}}` : part("e");
      case "m:m": {
        const sides = descendants(properties, (inner) => inner === "m:mcJc").map((each) =>
          attribute(each, "val"),
        );
        return this.environment(sides[0] === "right" && sides[1] === "left" ? "aligned" : "matrix", element);
      }
      case "m:eqArr":
        return this.environment("aligned", element);
      default:
        return this.all(element);
    }
  }

  private environment(name: string, element: Element): string {
    const cells = (row: Element) => childrenNamed(row, "m:e").map((each) => this.all(each));
    const rows =
      element.name === "m:m"
        ? childrenNamed(element, "m:mr").map((row) => cells(row).join(" & "))
        : cells(element).map((row) => row.replaceAll("\\&", "&"));
    return `\\begin{${name}} ${rows.join(" \\\\ ")} \\end{${name}}`;
  }

  private delimited(element: Element, opening: string, between: string, closing: string): string {
    const parts = childrenNamed(element, "m:e");
    const [only = NOTHING, ...others] = parts.flatMap(({ children }) =>
      children.filter(({ name }) => !name.endsWith("Pr")),
    );
    const pair = opening + closing;
    if (!others.length && only.name === "m:m" && MATRICES[pair])
      return this.environment(`${MATRICES[pair]}matrix`, only);
    if (!others.length && /^m:(?:m|eqArr)$/.test(only.name) && pair === "{")
      return this.environment("cases", only);
    if (!others.length && pair === "()" && valueIn(child(only, "m:fPr"), "m:type") === "noBar")
      return `\\binom{${this.all(child(only, "m:num"))}}{${this.all(child(only, "m:den"))}}`;
    const inner = joined(parts.flatMap((each, index) => [index ? signs(between) : "", this.all(each)]));
    if (!TALL.test(inner)) return joined([signs(opening), inner, signs(closing)]);
    return joined(["\\left", signs(opening) || ".", inner, "\\right", signs(closing) || "."]);
  }
}

/** An equation may have tracked changes of its own, so its TeX depends on whose are accepted. */
export function texOf(element: Element, findings: Findings): (accepts: Accepts) => string {
  const write = (accepts: Accepts) =>
    new Equation(findings, accepts)
      .all(element)
      .replace(/\s+/g, " ")
      .replace(/(?:\\ | )+$/, "")
      .trim();
  let isTracked = false;
  const accepted = write(() => {
    isTracked = true;
    return true;
  });
  findings.count(accepted.length);
  return isTracked ? write : constant(accepted);
}

/** Apart, so that it does not keep the equation's elements in memory. */
const constant = (tex: string) => () => tex;
