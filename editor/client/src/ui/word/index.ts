// Word, there and back. Only the commands are part of the first load.
import type { App } from "../app";
import { chooseFiles } from "../common/choose-files";

export function install(app: App): void {
  const { shell, project } = app;
  shell.commands.push(
    {
      title: "Bring back edits…",
      menu: "file",
      run: () =>
        project.withShown(async (session) => {
          const [file] = (await chooseFiles({ accept: ".docx,.md,.markdown,.mdx,.txt" })) ?? [];
          if (file) await (await import("./bring-back")).bringBack(app, session, file);
        }),
    },
    {
      title: "Export as Word",
      menu: "export",
      run: () =>
        project.withShown(async (session) => (await import("./export")).exportDocument(app, session)),
    },
    {
      title: "Export several as one Word file…",
      menu: "export",
      group: "folder",
      enabled: () => !!project.folders.current.value,
      run: async () => (await import("./export-several")).exportSeveral(app),
    },
  );
}
