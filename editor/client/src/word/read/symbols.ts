// Fonts that show other signs in the places of letters.

/** From the code 0x20, and from 0xa0. */
const SYMBOL = [
  " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼",
  "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪ ⟩∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭",
] as const;

/** Those that Word's AutoCorrect makes, and the boxes and ticks of forms. */
const WINGDINGS = new Map(
  [..."☎✉☺😐☹●■□☐◆▪☐★←→↑↓⬅➡⇦⇨✗✓☒☑➢"].map((sign, index) => ["(*JKLlnoqu§¨«ßàáâçèïðûüýþØ"[index], sign]),
);

/** The character that this font shows for this code, if that is known. */
export function symbolOf(font: string, code: number): string | undefined {
  const byte = code >= 0xf000 && code <= 0xf0ff ? code - 0xf000 : code;
  if (byte === 0x20) return " ";
  if (byte > 0xff) return String.fromCharCode(byte);
  if (/^symbol$/i.test(font)) return byte < 0xa0 ? SYMBOL[0][byte - 0x20] : SYMBOL[1][byte - 0xa0];
  if (/^wingdings$/i.test(font)) return WINGDINGS.get(String.fromCharCode(byte));
  return /dings/i.test(font) || !(byte > 0x20) ? undefined : String.fromCharCode(byte);
}

export const isSymbolFont = (font: string) =>
  /^(?:symbol|wingdings|webdings)/i.test(font) && !/mt$/i.test(font);
