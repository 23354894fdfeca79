import { ServedHome } from "../storage/served-home";
import type { App } from "./app";
import { showFolder } from "./folders/opening/show";
import { isWordPath, openWordFile } from "./word/open";

const KIND = "served";
const LINK = /^#folder=([\w-]+)$/;

/** Opens the folder that a link from the command line names. */
export function install(app: App): void {
  const { config, project, shell } = app;
  if (!config.standalone) return;
  project.folders.kinds.set(KIND, ({ id }) => new ServedHome(id));

  async function follow(): Promise<void> {
    const [, id] = LINK.exec(location.hash) ?? [];
    if (!id) return;
    // A reload must come back to wherever the writer has gone since.
    history.replaceState(history.state, "", location.pathname + location.search);
    const { name, onlyFile } = await new ServedHome(id).about();
    const record = { id, name, kind: KIND };
    if (!onlyFile) return showFolder(app, record);
    if (isWordPath(onlyFile)) {
      const file = await new ServedHome(id).read(onlyFile);
      if (!file) throw new Error(`“${name}” is no longer there.`);
      return openWordFile(app, new File([file.bytes], name));
    }
    await project.folders.open(record, onlyFile);
    shell.notify(`Opened “${name}”. Your agents can read and edit it, but not the files beside it.`);
  }

  if (LINK.test(location.hash)) project.startWith = () => shell.attempt(follow);
}
