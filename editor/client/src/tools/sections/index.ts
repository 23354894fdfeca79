import type { Handlers } from "../context";
import { editHandler } from "../editing/run";
import { batchHandlers } from "./batch";
import { planDeleteSection } from "./delete-section";
import { planAppend, planInsertAfter } from "./insert";
import { lockHandlers } from "./locking";
import { planMoveSection } from "./move-section";
import { outlineHandlers } from "./outline";
import { readingHandlers } from "./reading";
import { planReplaceSection } from "./replace-section";
import { wholeDocumentHandlers } from "./whole-document";

export const sectionHandlers = {
  ...outlineHandlers,
  ...readingHandlers,
  ...wholeDocumentHandlers,
  ...batchHandlers,
  ...lockHandlers,
  replace_section: editHandler(planReplaceSection),
  insert_after: editHandler(planInsertAfter),
  append: editHandler(planAppend),
  move_section: editHandler(planMoveSection),
  delete_section: editHandler(planDeleteSection),
} satisfies Partial<Handlers>;
