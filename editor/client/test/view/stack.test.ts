import fc from "fast-check";
import { expect, test } from "vitest";
import { stack } from "../../src/ui/page/stack";

test("cards never overlap or leave the page, the active one is level with its passage, and none moves without need", () => {
  const box = fc.record({ wanted: fc.nat(1000), height: fc.nat(200) });
  fc.assert(
    fc.property(fc.array(box), fc.integer({ min: -1, max: 5 }), (given, chosen) => {
      const boxes = given.toSorted((a, b) => a.wanted - b.wanted);
      const fixed = Math.min(chosen, boxes.length - 1);
      const tops = stack(boxes, 8, fixed);
      const roomAfter = (index) => (tops[index + 1] ?? Infinity) - tops[index] - boxes[index]?.height;
      for (const [index, { wanted }] of boxes.entries()) {
        expect(roomAfter(index)).toBeGreaterThanOrEqual(8);
        const highest = boxes.slice(0, index).reduce((sum, { height }) => sum + height + 8, 0);
        expect(tops[index]).toBeGreaterThanOrEqual(highest);
        if (index === fixed) expect(tops[index]).toBe(Math.max(wanted, highest));
        else if (tops[index] !== wanted) expect([roomAfter(index - 1), roomAfter(index)]).toContain(8);
      }
    }),
  );
});
