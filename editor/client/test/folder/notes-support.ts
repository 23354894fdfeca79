import { commentsField, deleteThread, statusOf, threadsInOrder } from "../../src/state/comments";
import { resolveThread, startThread } from "../../src/tools/comments/writer-actions";
import { suggest } from "../review/support";
import { tabWithFolder } from "../support/folder";

export const TEXT = `# Harbour

The ferry left at dawn, and nobody saw it go.

## Market

Fish were cheap that week. Bread was not to be had at any price.

## Night

The lamps went out one by one along the quay.
`;

export const isNote = (path) => path.startsWith(".tablacognita/");
export const noteFiles = (tab) => [...tab.disk.files.keys()].filter(isNote).sort();
export const snapshot = (tab) =>
  new Map([...tab.disk.files.keys()].map((path) => [path, tab.disk.text(path)]));

/** A computer whose agents suggest. Its disk is not watched, so `settle` says when it looks. */
export async function computer(files) {
  const tab = await tabWithFolder(files);
  tab.disk.isWatched = false;
  suggest(tab);
  return tab;
}

export async function settle(...tabs) {
  for (const tab of tabs) {
    const folder = tab.project.folders.current.peek();
    await folder.syncOf(tab.session)?.catchUp();
    folder.listing.changed.notify();
    await (await folder.notes).syncOf(tab.session).catchUp();
  }
}

/** Two computers with the same files. `carry` merges their disks file by file, and fails where git would stop. */
export async function twoComputers(text) {
  const [a, b] = [await computer({ "one.md": text }), await computer({ "one.md": text })];
  const base = snapshot(a);
  async function carry(isCarried = (_path) => true) {
    await settle(a, b);
    const [ours, theirs] = [snapshot(a), snapshot(b)];
    for (const path of [...new Set([...base.keys(), ...ours.keys(), ...theirs.keys()])].filter(isCarried)) {
      const changed = new Set([ours.get(path), theirs.get(path)].filter((each) => each !== base.get(path)));
      if (changed.size > 1) throw new Error(`Conflict in ${path}`);
      for (const content of changed) {
        base.set(path, content);
        for (const tab of [a, b]) tab.disk.put(path, content ?? null);
      }
    }
    await settle(a, b);
  }
  return { a, b, carry };
}

export function comment(tab, words, text) {
  const from = tab.text.indexOf(words);
  return startThread(tab, { from, to: from + words.length }, text);
}

export function discard(tab, id) {
  resolveThread(tab, id);
  tab.session.dispatch({ effects: deleteThread.of(id) });
}

/** Each as "passage: message / message", with "✓" if it is resolved. */
export const threads = (tab) =>
  threadsInOrder(tab.state).map(({ anchor: { from, to }, conversation: { messages, resolved } }) => {
    return `${tab.state.sliceDoc(from, to)}: ${messages.map(({ text }) => text).join(" / ")}${resolved ? " ✓" : ""}`;
  });

export const statuses = (tab) =>
  tab.state.field(commentsField).map(({ conversation }) => statusOf(conversation));

export const edited = (tab, from, to) => tab.disk.put("one.md", tab.disk.text("one.md").replace(from, to));

/** Another computer, which gets these files and has never seen the folder. */
export const clone = (tab, change = (text) => text) => {
  const files = Object.fromEntries(snapshot(tab));
  return computer({ ...files, "one.md": change(files["one.md"]) });
};
