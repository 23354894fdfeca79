// Word, there and back. Only the commands are part of the first load.
import type { App } from "../app";

export function install(app: App): void {
  const { shell, project } = app;
  shell.commands.push(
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
