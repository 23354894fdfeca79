import type { App } from "../app";

const NOTICED_WAIT_MS = 700;

/** Shows the notice if the work takes long enough to notice. Gives the function to call when the work ends. */
export function sayIfSlow({ shell, dialogs }: App, text: string): () => void {
  // While a dialog is open, it is the page that waits.
  const timer = setTimeout(() => dialogs.current.peek() || shell.notify(text), NOTICED_WAIT_MS);
  return () => {
    clearTimeout(timer);
    shell.dismiss((notice) => notice.text === text);
  };
}
