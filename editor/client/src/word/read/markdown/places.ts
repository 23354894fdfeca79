// Places are written into the Markdown between two characters that no text has, and taken out when it is whole.

const PLACE = /\ufdd0([^\ufdd1]*)\ufdd1/g;

/** No writer of Markdown changes a digit or a letter, so a place survives it. */
export const placeMark = (index: number) => `\ufdd0${index}\ufdd1`;

export const withoutPlaces = (text: string) => text.replace(PLACE, "");

export const placeMarksIn = (text: string) => text.match(PLACE)?.join("") ?? "";

export function takePlaces(marked: string, names: string[]): { text: string; places: Map<string, number> } {
  const places = new Map<string, number>();
  let removed = 0;
  const text = marked.replace(PLACE, (mark, index, at) => {
    const name = names[index] as string;
    if (!places.has(name)) places.set(name, at - removed);
    removed += mark.length;
    return "";
  });
  return { text, places };
}
