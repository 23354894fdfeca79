export { keepChanges, revertChanges } from "./decide";
export { marksChanged, reviewField, setMarks, undoableReview } from "./field";
export { replacesInPlace } from "./in-place";
export { authorsOf, type Change, latestEdit, type Mark, type Marks, type PlacedMark } from "./marks";
export { overruling } from "./overrule";
export * from "./pending";
export { countSuggestions, fileText, isSuggestion, lastKept, withoutSuggestions } from "./versions";
