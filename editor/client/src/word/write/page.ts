import type { Room } from "./drawing";
import type { Languages } from "./styles";
import { element } from "./xml";

const MARGIN = 1440;
const A4 = { width: 11_906, height: 16_838 };
const LETTER = { width: 12_240, height: 15_840 };
const LETTER_COUNTRIES = new Set("US CA MX PH CL CO CR GT PA PR SV VE".split(" "));
/** Leaves a line for what stays with a tall picture, such as its heading. */
const SPARE_HEIGHT = 900;

export function pageFor(locale: string): { room: Room; xml: string } {
  const { width, height } = LETTER_COUNTRIES.has(new Intl.Locale(locale).maximize().region ?? "")
    ? LETTER
    : A4;
  const margins = {
    "w:top": MARGIN,
    "w:right": MARGIN,
    "w:bottom": MARGIN,
    "w:left": MARGIN,
    "w:header": 720,
    "w:footer": 720,
    "w:gutter": 0,
  };
  return {
    room: { width: width - 2 * MARGIN, height: height - 2 * MARGIN - SPARE_HEIGHT },
    xml: element("w:pgSz", { "w:w": width, "w:h": height }) + element("w:pgMar", margins),
  };
}

/** Word checks spelling and chooses fonts by these. Chinese and Japanese draw the same characters differently. */
export function languagesOf(text: string, stated: string | undefined, locale: string): Languages {
  const tags = [stated, locale].filter((tag): tag is string => /^[a-z]{2,3}(-\w{2,8})*$/i.test(tag ?? ""));
  const [EAST_ASIAN, RIGHT_TO_LEFT] = [/^(ja|ko|zh)\b/, /^(ar|fa|he|ur|yi)\b/];
  const byScript = /[\u3041-\u30fa]/.test(text)
    ? "ja-JP"
    : /[\uac00-\ud7a3]/.test(text)
      ? "ko-KR"
      : undefined;
  return {
    latin: tags.find((tag) => !EAST_ASIAN.test(tag) && !RIGHT_TO_LEFT.test(tag)) ?? "en-US",
    eastAsian: EAST_ASIAN.test(stated ?? "")
      ? tags[0]
      : (byScript ?? tags.find((tag) => EAST_ASIAN.test(tag)) ?? "zh-CN"),
    rightToLeft:
      tags.find((tag) => RIGHT_TO_LEFT.test(tag)) ?? (/[\u05d0-\u05ea]/.test(text) ? "he-IL" : "ar-SA"),
  };
}
