/** Shows the browser's file chooser. Null if the writer cancels. */
export function chooseFiles(options: {
  accept?: string;
  multiple?: boolean;
  webkitdirectory?: boolean;
}): Promise<File[] | null> {
  const input = Object.assign(document.createElement("input"), { type: "file", hidden: true }, options);
  document.body.append(input);
  return new Promise<File[] | null>((resolve) => {
    input.onchange = () => resolve([...(input.files ?? [])]);
    input.oncancel = () => resolve(null);
    input.click();
  }).finally(() => input.remove());
}
