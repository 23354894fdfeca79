import { useLayoutEffect, useState } from "preact/hooks";

/** A value from storage, read again whenever `changed` tells of a change. Undefined until the first read. */
export function useStored<Value>(
  read: () => Promise<Value>,
  changed: { add(listener: () => void): () => void },
  key?: string,
): Value | undefined {
  const [value, setValue] = useState<Value>();
  useLayoutEffect(() => {
    // A failure of storage has a banner of its own.
    const refresh = () => void read().then(setValue, () => {});
    refresh();
    return changed.add(refresh);
  }, [key]);
  return value;
}
