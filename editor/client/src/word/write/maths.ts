// Word's own equations (OMML), from the MathML that KaTeX gives.
import { renderToString } from "katex";
import { type Element, isElement, TreeBuilder, wordsOf } from "./elements";
import { around, element, escaped } from "./xml";

const BIG_OPERATOR = /^[∑∏∐∫∬∭∮∯∰⋀⋁⋂⋃⨀⨁⨂⨄⨆]$/;
/** Where what a sum or an integral applies to ends. */
const RELATION = /^[=<>≤≥≠≈≡∼→⇒⟹+−,]$/;
const INVISIBLE = /[\u2061-\u2064\u200b]/g;
const ACCENTS: Record<string, string> = {
  "^": "\u0302",
  "~": "\u0303",
  ˉ: "\u0305",
  "˙": "\u0307",
  "¨": "\u0308",
  ˊ: "\u0301",
  ˋ: "\u0300",
  "˘": "\u0306",
  ˇ: "\u030c",
  "˚": "\u030a",
  "→": "\u20d7",
  "←": "\u20d6",
};
const SCRIPTS = /double-struck|fraktur|script|sans-serif|monospace/;

const setting = (name: string, value: string | number) => element(`m:${name}`, { "m:val": value });
const part = (name: string, content = "") => element(`m:${name}`, {}, content);
const construct = (name: string, settings: string, ...parts: string[]) =>
  part(name, around(`m:${name}Pr`, settings) + parts.join(""));
const childrenOf = ({ children }: Element) => children.filter(isElement);

const NOTHING = run("\u200b", "<m:nor/>");

/** Null if KaTeX can't read it. */
export function equation(tex: string, isDisplayed: boolean, firstNumber: number): string | null {
  let mathml: string;
  try {
    mathml = renderToString(tex, {
      output: "mathml",
      displayMode: isDisplayed,
      strict: "ignore",
      maxSize: 50,
    });
  } catch {
    return null;
  }
  let number = firstNumber;
  const tree = new TreeBuilder({ at: 0, locate: (text) => [{ text, at: 0 }] });
  tree.html(mathml.replace(/<mtd class ?="mml-eqn-num">/g, () => `<mtd><mtext>\u2003(${number++})</mtext>`));
  const maths = part("oMath", convert(tree.root));
  return isDisplayed ? part("oMathPara", maths) : maths;
}

function run(text: string, settings = ""): string {
  const font = '<w:rPr><w:rFonts w:ascii="Cambria Math" w:hAnsi="Cambria Math"/></w:rPr>';
  return (
    text && part("r", `${around("m:rPr", settings)}${font}<m:t xml:space="preserve">${escaped(text)}</m:t>`)
  );
}

function token(node: Element): string {
  const text = wordsOf(node).replace(INVISIBLE, "");
  if (node.tag === "mtext") return run(text, "<m:nor/>");
  const isVariable = node.tag === "mi" && [...text].length === 1;
  const variant = node.attributes.mathvariant ?? (isVariable ? "italic" : "normal");
  const script = SCRIPTS.exec(variant)?.[0];
  const style = (variant.includes("bold") ? "b" : "") + (variant.includes("italic") ? "i" : "") || "p";
  return run(text, (script ? setting("scr", script) : "") + (style === "i" ? "" : setting("sty", style)));
}

function convert(node: Element | undefined): string {
  if (!node) return "";
  const { tag, attributes } = node;
  const children = childrenOf(node);
  const child = (name: string, index: number) => part(name, convert(children[index]));
  if (operatorOf(node)) return bigOperator(node, []);
  switch (tag) {
    case "mi":
    case "mn":
    case "mo":
    case "mtext":
      return children.length ? row(children) : token(node);
    case "annotation":
      return "";
    case "mspace": {
      const width = Number.parseFloat(attributes.width ?? "");
      return width > 0 ? run(width < 1 ? "\u2009" : "\u2003".repeat(width)) : "";
    }
    case "mfrac":
      return construct(
        "f",
        attributes.linethickness === "0px" ? setting("type", "noBar") : "",
        child("num", 0),
        child("den", 1),
      );
    case "msqrt":
      return construct("rad", setting("degHide", 1), part("deg"), part("e", row(children)));
    case "mroot":
      return construct("rad", "", child("deg", 1), child("e", 0));
    case "msub":
      return construct("sSub", "", child("e", 0), child("sub", 1));
    case "msup":
      return construct("sSup", "", child("e", 0), child("sup", 1));
    case "msubsup":
      return construct("sSubSup", "", child("e", 0), child("sub", 1), child("sup", 2));
    case "mover":
    case "munder":
      return stacked(node);
    case "munderover":
      return construct(
        "limUpp",
        "",
        part("e", construct("limLow", "", child("e", 0), child("lim", 1))),
        child("lim", 2),
      );
    case "mtable":
      return matrix(node);
    case "mphantom":
      return construct("phant", setting("show", 0), part("e", row(children)));
    case "menclose":
      return construct("borderBox", enclosure(attributes.notation ?? ""), part("e", row(children)));
    default:
      return fenced(children) ?? row(children);
  }
}

function row(nodes: Element[]): string {
  let xml = "";
  for (let index = 0; index < nodes.length; index++) {
    const node = nodes[index] as Element;
    if (!operatorOf(node)) {
      xml += convert(node);
      continue;
    }
    const operand = nodes.slice(index + 1, operandEnd(nodes, index + 1));
    xml += bigOperator(node, operand);
    index += operand.length;
  }
  return xml;
}

function operandEnd(nodes: Element[], start: number): number {
  let depth = 0;
  for (let index = start; index < nodes.length; index++) {
    const sign = nodes[index]?.tag === "mo" ? wordsOf(nodes[index] as Element) : "";
    depth += Number(/^[([{]$/.test(sign)) - Number(/^[)\]}]$/.test(sign));
    if (depth < 0 || (!depth && index > start && RELATION.test(sign))) return index;
  }
  return nodes.length;
}

/** The sign of a sum or an integral, with or without limits. */
function operatorOf(node: Element): string | null {
  const base = /^m(su[bp]|under|over)/.test(node.tag) ? childrenOf(node)[0] : node;
  return base?.tag === "mo" && BIG_OPERATOR.test(wordsOf(base)) ? wordsOf(base) : null;
}

function bigOperator(node: Element, operand: Element[]): string {
  const limits = childrenOf(node).slice(1);
  const lower = /sub|under/.test(node.tag) ? limits.shift() : undefined;
  const [upper] = limits;
  const settings =
    setting("chr", operatorOf(node) as string) +
    setting("limLoc", /under|over/.test(node.tag) ? "undOvr" : "subSup") +
    setting("subHide", Number(!lower)) +
    setting("supHide", Number(!upper));
  return construct(
    "nary",
    settings,
    part("sub", convert(lower)),
    part("sup", convert(upper)),
    part("e", row(operand)),
  );
}

function stacked(node: Element): string {
  const [base, mark] = childrenOf(node);
  const [isOver, sign] = [node.tag === "mover", mark?.tag === "mo" ? wordsOf(mark) : ""];
  const [body, side] = [part("e", convert(base)), setting("pos", isOver ? "top" : "bot")];
  if (sign === "‾") return construct("bar", side, body);
  if (/^[⏞⏟⎴⎵]$/.test(sign))
    return construct(
      "groupChr",
      setting("chr", sign) + side + setting("vertJc", isOver ? "bot" : "top"),
      body,
    );
  if (sign.length === 1 && node.attributes.accent)
    return construct("acc", setting("chr", ACCENTS[sign] ?? sign), body);
  return construct(isOver ? "limUpp" : "limLow", "", body, part("lim", convert(mark)));
}

/** What stands between `\left` and `\right`, either of which may be invisible. */
function fenced(nodes: Element[]): string | null {
  const signOf = (node?: Element) =>
    node?.tag === "mo" && node.attributes.fence === "true" ? wordsOf(node) : "";
  const [left, right] = [signOf(nodes[0]), signOf(nodes.at(-1))];
  if (nodes.length < 2 || !(left || right)) return null;
  const inside = nodes.slice(left ? 1 : 0, right ? -1 : undefined);
  const bar = (sign: string) => sign.replace("∣", "|").replace("∥", "‖");
  return construct("d", setting("begChr", bar(left)) + setting("endChr", bar(right)), part("e", row(inside)));
}

function matrix(table: Element): string {
  const isSpacer = ({ attributes, children }: Element) =>
    !children.length && (attributes.class === "mtr-glue" || attributes.width === "50%");
  const rows = childrenOf(table).map((each) => childrenOf(each).filter((cell) => !isSpacer(cell)));
  const columns = Array.from(
    { length: Math.max(1, ...rows.map(({ length }) => length)) },
    (_, index) => index,
  );
  const alignments = (table.attributes.columnalign ?? "center").trim().split(" ");
  const column = (index: number) =>
    part(
      "mc",
      part("mcPr", setting("count", 1) + setting("mcJc", alignments[index % alignments.length] as string)),
    );
  // An empty cell would show as a box to fill in, and LibreOffice can't draw an `=` that has nothing on its left.
  const needsFiller = (words: string) => !words || RELATION.test(words.charAt(0));
  const cell = (node?: Element) =>
    part("e", (needsFiller(node ? wordsOf(node) : "") ? NOTHING : "") + convert(node));
  const lines = (rows.length ? rows : [[]]).map((cells) =>
    part("mr", columns.map((index) => cell(cells[index])).join("")),
  );
  return construct("m", setting("plcHide", 1) + part("mcs", columns.map(column).join("")), ...lines);
}

function enclosure(notation: string): string {
  const strikes = {
    horizontalstrike: "strikeH",
    updiagonalstrike: "strikeBLTR",
    downdiagonalstrike: "strikeTLBR",
  };
  const used = Object.entries(strikes).flatMap(([name, strike]) => (notation.includes(name) ? strike : []));
  const settings = used.length ? ["hideTop", "hideBot", "hideLeft", "hideRight", ...used] : [];
  return settings.map((name) => setting(name, 1)).join("");
}
