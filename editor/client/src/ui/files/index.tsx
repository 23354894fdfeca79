import type { App } from "../app";
import { download } from "../common/download";
import { decodeFile } from "./decode-file";

export function install(app: App): void {
  const { shell, workspace, dialogs, savers } = app;
  const input = Object.assign(document.createElement("input"), { type: "file", hidden: true });
  document.body.prepend(input);
  input.onchange = () =>
    shell.attempt(async () => {
      const file = input.files?.[0];
      input.value = "";
      const decoded = file && (await decodeFile(dialogs, file.name, file));
      if (decoded) await workspace.create({ ...decoded, name: file.name });
    });
  async function saveAs() {
    const { id, name, bytes, savedHash } = workspace.file();
    download(name, bytes);
    await workspace.update({ savedHash }, id);
  }
  const save = () => (savers.get(workspace.document.peek().home?.kind ?? "") ?? saveAs)();
  shell.commands.push(
    { title: "New", keys: "Mod-Alt-n", menu: "file", run: () => workspace.create() },
    { title: "Open…", keys: "Mod-o", menu: "file", run: () => input.click() },
    { title: "Save", keys: "Mod-s", menu: "file", run: save },
  );
}
