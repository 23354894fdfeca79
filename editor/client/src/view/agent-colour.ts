/** Far enough apart to tell at a glance, and clear of the red and green of a diff. */
const HUES = [300, 200, 60, 260, 340, 175, 95, 230];

/** A CSS colour for an agent's ID, the same in every tab. It is legible as text on the page, light or dark. */
export function agentColour(id: string): string {
  let hash = 0;
  for (const character of id) hash = (hash * 31 + character.charCodeAt(0)) % 1_000_003;
  const hue = HUES[hash % HUES.length];
  return `light-dark(oklch(48% 0.12 ${hue}), oklch(79% 0.11 ${hue}))`;
}
