// A formula's TeX. Pages keep it in an annotation, which Chromium doesn't copy, so it may have to come from the MathML.
import type { Element } from "hast";
import { classesOf, element, elementsIn, textIn } from "./elements";

const HOLDS_FORMULA = /(?<!\S)(?:katex|katex-display|mwe-math-element)(?!\S)/;
const ACCENTS: Record<string, string> = {
  "^": "hat",
  ˉ: "bar",
  "‾": "overline",
  "~": "tilde",
  "˙": "dot",
  "\u20d7": "vec",
};
const FONTS: Record<string, string> = { bold: "mathbf", "double-struck": "mathbb", script: "mathcal" };
const SIGNS: Record<string, string> = { "−": "-", "\\": "\\backslash " };

const grouped = (tex = "") => ([...tex].length === 1 ? tex : `{${tex}}`);

function symbol(node: Element): string {
  const text = textIn(node).replace(/[\u2061-\u2064]/g, "");
  const tex = text.replace(/[{}%$&#_\\−]/g, (sign) => SIGNS[sign] ?? `\\${sign}`);
  const font = FONTS[String(node.properties.mathVariant)];
  if (node.tagName === "mtext") return `\\text{${tex}}`;
  return font ? `\\${font}{${tex}}` : /^[a-z]{2,}$/i.test(tex) ? `\\operatorname{${tex}}` : tex;
}

function texOf(node: Element): string {
  const parts = node.children.flatMap((child) => (child.type === "element" ? texOf(child) : []));
  const [base = "", second = "", third] = parts;
  switch (node.tagName) {
    case "mi":
    case "mn":
    case "mo":
    case "mtext":
      return symbol(node);
    case "msup":
      return `${grouped(base)}^${grouped(second)}`;
    case "msub":
    case "munder":
      return `${grouped(base)}_${grouped(second)}`;
    case "msubsup":
    case "munderover":
      return `${grouped(base)}_${grouped(second)}^${grouped(third)}`;
    case "mover":
      return Object.hasOwn(ACCENTS, second)
        ? `\\${ACCENTS[second]}{${base}}`
        : `\\overset{${second}}{${base}}`;
    case "mfrac":
      return /^0\D*$/.test(String(node.properties.lineThickness))
        ? `{${base} \\atop ${second}}`
        : `\\frac{${base}}{${second}}`;
    case "msqrt":
      return `\\sqrt{${parts.join("")}}`;
    case "mroot":
      return `\\sqrt[${second}]{${base}}`;
    case "mtable":
      return `\\begin{matrix}${parts.join(" \\\\ ")}\\end{matrix}`;
    case "mtr":
      return parts.join(" & ");
    case "semantics":
      return base;
    default:
      return parts.join("");
  }
}

/** An element `formula` that holds the TeX, if this is one. */
export function formulaIn(node: Element): Element | undefined {
  if (node.tagName !== "math" && !HOLDS_FORMULA.test(classesOf(node))) return undefined;
  const inside = [node, ...elementsIn(node)];
  const math = inside.find(({ tagName }) => tagName === "math");
  if (!math) return undefined;
  const source = inside.find(({ properties }) => properties.encoding === "application/x-tex");
  const tex = source ? textIn(source) : String(math.properties.altText ?? texOf(math));
  const value = tex.trim().replace(/\s+/g, " ");
  return value
    ? element("formula", [{ type: "text", value }], { isDisplayed: math.properties.display === "block" })
    : undefined;
}
