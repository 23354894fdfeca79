import { StateEffect } from "@codemirror/state";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { createState } from "../../src/state/document";
import { attentionField } from "../../src/view/page/attention";
import { blocks } from "../../src/view/page/blocks";
import { inline } from "../../src/view/page/inline";
import { links } from "../../src/view/page/links";
import { isPlainTyping } from "../../src/view/page/plain-typing";
import { drawers, drawnField, redraw } from "../../src/view/page/window";

// It needs a DOM, and nothing here is turned into elements.
vi.mock("dompurify", () => ({ default: () => ({ setConfig() {} }) }));

const BLOCKS = [
  "# A title here",
  "Under a line\n---",
  "Some *slanted small words* and **more of them**\nover two lines of it",
  "- one two\n- two `some more code`\n\n  inside it",
  "> [!NOTE] Its own title\n> and its text",
  "> quoted text\n> [a long link](there 'its own title') www.example.org and so",
  "See [the x here] and [the xx here] too\n\n[the xx here]: there",
];
const PAGE = [attentionField, drawnField, [blocks, inline, links].map((each) => drawers.of(each))];

function drawn(state) {
  const all = [];
  for (const each = state.field(drawnField).decorations.iter(); each.value; each.next()) {
    const { widget, class: name, tagName, attributes } = each.value.spec;
    all.push(JSON.stringify([each.from, each.to, widget?.constructor.name, name, tagName, attributes]));
  }
  return all.sort();
}

test("a key that leaves its piece undrawn leaves it as drawing would", () => {
  let plain = 0;
  const texts = fc.array(fc.constantFrom(...BLOCKS), { minLength: 1, maxLength: 4 });
  const property = fc.property(texts, fc.nat(), (parts, place) => {
    const text = parts.join("\n\n");
    const from = place % text.length;
    const { state } = createState(text, 1)
      .update({ selection: { anchor: from } })
      .state.update({ effects: StateEffect.appendConfig.of(PAGE) });
    const typed = state.update({ ...state.replaceSelection("x"), userEvent: "input.type" });
    if (isPlainTyping(typed, state.field(drawnField).decorations)) plain++;
    expect(drawn(typed.state)).toEqual(drawn(typed.state.update({ effects: redraw.of("all") }).state));
  });
  fc.assert(property, { seed: 1, numRuns: 400 });
  expect(plain).toBeGreaterThan(40);
});
