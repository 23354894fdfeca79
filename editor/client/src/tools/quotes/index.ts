import type { Handlers } from "../context";
import { editHandler } from "../editing/run";
import { planReplaceText } from "./replace-text";
import { searchDocument } from "./search";

export { locateQuote } from "./find";

export const quoteHandlers: Handlers<"replace_text" | "search_document"> = {
  replace_text: editHandler(planReplaceText),
  search_document: searchDocument,
};
