import { LONGEST_STYLE_NOTES, looseStyleNotes, STYLE_NOTES } from "../project/style-notes";
import type { App } from "./app";

async function showStyleNotes({ project, preferences, shell, view }: App): Promise<void> {
  const folder = project.folders.current.peek();
  if (folder) {
    await folder.listing.ready;
    if (!folder.listing.files.has(STYLE_NOTES)) await folder.create(STYLE_NOTES);
    await folder.open(STYLE_NOTES);
  } else {
    const id = looseStyleNotes(preferences);
    const known = await project.documents.get(id.peek() ?? "");
    id.value = (await (known ? project.open(known.id) : project.create({ name: STYLE_NOTES }))).id;
  }
  shell.showSource();
  view.focus();
  const limit = LONGEST_STYLE_NOTES.toLocaleString("en");
  shell.notify(`Say here how you want things written. Every agent gets the first ${limit} characters.`);
}

export function install(app: App): void {
  app.shell.commands.push({
    title: "Style notes",
    menu: "agents",
    group: "set-up",
    run: () => showStyleNotes(app),
  });
}
