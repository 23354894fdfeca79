/** Keeps a resource, such as an open document, available for as long as `use` runs. */
export type Lender<Lent> = (use: (lent: Lent) => Promise<void>) => Promise<unknown>;

/**
 * Acquires every resource, runs `action` on them, and releases them. If one can't be acquired, `action` does not run.
 */
export async function holdingAll<Lent, Result>(
  lenders: Array<Lender<Lent>>,
  action: (all: Lent[]) => Result | Promise<Result>,
): Promise<Result> {
  let release = () => {};
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  const hold = (lend: Lender<Lent>) =>
    new Promise<Lent>((resolve, reject) => {
      lend((lent) => {
        resolve(lent);
        return released;
      }).catch(reject);
    });
  try {
    return await action(await Promise.all(lenders.map(hold)));
  } finally {
    release();
  }
}
