// The schemas that the JSON files of a folder and of an export share.
import * as v from "valibot";

export type Shape<Value> = v.GenericSchema<unknown, Value>;

export const count = v.pipe(v.number("a count"), v.safeInteger("a count"), v.minValue(0, "a count"));
export const time = v.pipe(
  v.string(),
  v.check((text) => Date.parse(text) >= 0, "a time"),
);
export const plainText = v.pipe(v.string(), v.excludes("\r", "text with plain line breaks"));

/** Like `v.object`, but fails to compile if a field of `Value` is missing. Parsing would silently drop that field. */
export function fields<Value>(shapes: { [Name in keyof Value]-?: Shape<Value[Name]> }) {
  return v.object(shapes) as Shape<unknown> as Shape<Value>;
}

/** For a value whose `kind` says which of these objects it is. */
export function byKind<Value>(shapes: Array<Shape<Value>>): Shape<Value> {
  return v.variant("kind", shapes as never) as Shape<Value>;
}

/**
 * Validates a value. The error names the field that is wrong, but never quotes it, since it may be the writer's text.
 */
export function checked<Value>(shape: Shape<Value>, value: unknown): Value {
  const message = ({ expected }: v.BaseIssue<unknown>) => `of the type ${expected}`;
  const { success, output, issues } = v.safeParse(shape, value, { abortEarly: true, message });
  if (success) return output;
  const [issue] = issues;
  const problem = issue.input === undefined ? "missing" : `not ${issue.message}`;
  throw new TypeError(`${v.getDotPath(issue) ?? "it"} is ${problem}`);
}
