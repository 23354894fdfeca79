import { createHash } from "node:crypto";
import { Listeners } from "../../src/base/listeners";
import { HomeConflict, HomeError } from "../../src/storage/home";
import { isHidden, NOTES_FOLDER } from "../../src/storage/paths";
import { TestTab } from "./tab";

const versionOf = (bytes) => createHash("sha256").update(bytes).digest("hex");

/** Stands in for a disk, which the real homes reach only from a browser. */
export class MemoryDisk {
  files = new Map();
  /** Set to a message to make every write fail. */
  failure = null;
  /** Unset to have changes go unnoticed. */
  isWatched = true;
  changed = new Listeners();

  /** As another program would. Null deletes. */
  put(path, content) {
    if (content === null) this.files.delete(path);
    else this.files.set(path, typeof content === "string" ? new TextEncoder().encode(content) : content);
    const entry =
      content === null ? null : { path, updatedAt: Date.now(), version: versionOf(this.files.get(path)) };
    if (this.isWatched) setTimeout(() => this.changed.notify(path, entry));
  }

  text = (path) =>
    this.files.has(path) ? new TextDecoder("utf-8", { ignoreBOM: true }).decode(this.files.get(path)) : null;

  async list({ notes } = { notes: false }) {
    const isWanted = (path) => (notes ? path.startsWith(`${NOTES_FOLDER}/`) : !isHidden(path));
    return [...this.files.keys()].filter(isWanted).map((path) => ({ path, updatedAt: 0 }));
  }

  async read(path) {
    const bytes = this.files.get(path);
    return bytes ? { bytes, version: versionOf(bytes) } : null;
  }

  async write(path, bytes, seen) {
    if (this.failure) throw new HomeError(this.failure);
    const present = this.files.get(path);
    if ((present ? versionOf(present) : null) !== seen)
      throw new HomeConflict(`“${path}” has changed meanwhile.`);
    this.put(path, bytes);
    return versionOf(bytes);
  }

  async move(from, to) {
    if (this.files.has(to) || !this.files.has(from)) throw new HomeConflict(`“${from}” can't go to “${to}”.`);
    this.put(to, this.files.get(from));
    this.put(from, null);
  }

  async moveFolder(from, to) {
    for (const path of [...this.files.keys()])
      if (path.startsWith(`${from}/`)) await this.move(path, to + path.slice(from.length));
  }

  async remove(path) {
    this.put(path, null);
  }

  watch = (listener) => this.changed.add(listener);
}

export class FolderTab extends TestTab {
  constructor(readonly disk: MemoryDisk) {
    super();
  }

  override beforeStart() {
    this.project.folders.kinds.set("memory", () => this.disk);
  }

  /** Its timers would otherwise outlive it, as those of no real tab do. */
  override async crash() {
    this.folder?.listing.close();
    const notes = await this.folder?.notes;
    for (const session of this.project.sessions)
      for (const sync of [this.folder?.syncOf(session), notes?.syncOf(session)])
        Object.assign(sync ?? {}, { isOver: true });
    await super.crash();
  }

  get folder() {
    return this.project.folders.current.peek();
  }

  get sync() {
    return this.folder.syncOf(this.session);
  }
}

/** A tab with a folder of these files open, and the first of them in view. Given a disk, another computer's tab. */
export async function tabWithFolder(files, disk = new MemoryDisk()) {
  for (const [path, content] of Object.entries(files)) disk.put(path, content);
  const tab = await new FolderTab(disk).start();
  await tab.project.folders.open({ id: "folder_1", name: "Book", kind: "memory" }, Object.keys(files)[0]);
  return tab;
}
