/** Far enough apart to tell at a glance, and clear of the yellow of comments. */
const HUES = [305, 190, 45, 255, 355, 140];

const places = new Map<string, number>();

/** The hue that the ID hashes to, so that it outlasts a reload, or else the next that no other agent has. */
function choosePlace(id: string): number {
  let hash = 0;
  for (const character of id) hash = (hash * 31 + character.charCodeAt(0)) % 1_000_003;
  const taken = new Set(places.values());
  const candidates = HUES.map((_, step) => (hash + step) % HUES.length);
  return candidates.find((place) => !taken.has(place)) ?? hash % HUES.length;
}

/** A CSS colour for an agent's ID. It is legible as text on the page, light or dark. */
export function agentColour(id: string): string {
  const place = places.get(id) ?? choosePlace(id);
  places.set(id, place);
  return `light-dark(oklch(48% 0.12 ${HUES[place]}), oklch(79% 0.11 ${HUES[place]}))`;
}
