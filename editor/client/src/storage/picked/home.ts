import { signal } from "@preact/signals-core";
import { digestOf } from "../../base/digest";
import { Listeners } from "../../base/listeners";
import { checkReach, type Home, HomeConflict, type HomeEntry, type HomeFile } from "../home";
import { folderOf, isWithinReach } from "../paths";
import { explained, fileAt, handleAt, moveFile, removeAt, removeIfEmpty } from "./handles";
import { moveFolder } from "./move-folder";
import { Survey } from "./survey";
import { Watch } from "./watch";

type Bytes = Uint8Array<ArrayBuffer>;

const READ_ATTEMPTS = 3;

/** A folder on the writer's computer that the browser lets the page read and write. */
export class PickedHome implements Home {
  /** False while the browser waits for the writer's permission, as it does after a reload. */
  readonly isAllowed = signal(true);
  private readonly changed = new Listeners<[path?: string, entry?: HomeEntry | null]>();
  private readonly survey: Survey;
  private watching: Watch | null = null;
  private watchers = 0;

  constructor(
    private readonly root: FileSystemDirectoryHandle,
    private readonly openPaths: () => string[] = () => [],
  ) {
    this.survey = new Survey(root, (path, entry) => this.changed.notify(path, entry));
  }

  /** Works only just after a click. */
  async askPermission(): Promise<boolean> {
    const isGranted = (await this.root.requestPermission({ mode: "readwrite" })) === "granted";
    await this.watching?.checkPermission();
    return isGranted;
  }

  async list({ notes } = { notes: false }): Promise<HomeEntry[]> {
    await this.watching?.started;
    const entries = notes ? this.survey.notes() : this.survey.visible();
    return entries.catch(explained(`“${this.root.name}” could not be read`));
  }

  namesAtTop(): Promise<string[]> {
    return Array.fromAsync(this.root.keys());
  }

  async read(path: string): Promise<HomeFile | null> {
    if (!isWithinReach(path)) return null;
    return this.readWhole(path).catch(explained(`“${path}” could not be read`));
  }

  write(path: string, bytes: Bytes, seen: string | null): Promise<string> {
    const expect = async (version: string | null) => {
      if (((await this.readWhole(path))?.version ?? null) !== version)
        throw new HomeConflict(`“${path}” has changed meanwhile.`);
    };
    return this.change([path], "written", async () => {
      await expect(seen);
      // A new file starts empty.
      const before = seen ?? (await digestOf(new Uint8Array()));
      let stream: FileSystemWritableFileStream | undefined;
      try {
        stream = await (await handleAt(this.root, path, seen === null)).createWritable();
        await stream.write(bytes);
        // The browser has written a copy, which it swaps in at `close`. This is the last moment to look.
        // The API has no conditional write, so another program's write during the swap itself can be lost.
        await expect(before);
        await stream.close();
      } catch (error) {
        await stream?.abort().catch(() => {});
        if (seen === null && (await fileAt(this.root, path))?.size === 0) await removeAt(this.root, path);
        throw error;
      }
      return digestOf(bytes);
    });
  }

  move(from: string, to: string): Promise<void> {
    return this.change([from, to], "moved", async () => {
      try {
        await moveFile(this.root, from, to);
      } finally {
        for (const path of [from, to]) await removeIfEmpty(this.root, folderOf(path));
      }
    });
  }

  moveFolder(from: string, to: string): Promise<void> {
    return this.change([from, to], "moved", () => moveFolder(this.root, from, to));
  }

  remove(path: string): Promise<void> {
    return this.change([path], "deleted", async () => {
      if (await fileAt(this.root, path)) await removeAt(this.root, path);
    });
  }

  watch(listener: (path?: string, entry?: HomeEntry | null) => void): () => void {
    const { root, survey, openPaths } = this;
    const stopListening = this.changed.add(listener);
    this.watchers++;
    this.watching ??= new Watch({
      root,
      survey,
      openPaths,
      onPermission: (isGranted) => {
        this.isAllowed.value = isGranted;
      },
      onReachChanged: () => this.changed.notify(),
    });
    return () => {
      stopListening();
      if (--this.watchers) return;
      this.watching?.stop();
      this.watching = null;
    };
  }

  /** The browser refuses to go on reading a file that changes meanwhile. */
  private async readWhole(path: string): Promise<HomeFile | null> {
    for (let attempt = 1; ; attempt++) {
      const file = await fileAt(this.root, path);
      try {
        const bytes = file && new Uint8Array(await file.arrayBuffer());
        return bytes && { bytes, version: await digestOf(bytes) };
      } catch (error) {
        if (attempt === READ_ATTEMPTS) throw error;
      }
    }
  }

  /** One at a time among this browser's tabs, so that none of them comes between another's look and its write. */
  private async change<Result>(paths: string[], verb: string, work: () => Promise<Result>): Promise<Result> {
    paths.forEach(checkReach);
    const result = await navigator.locks
      .request(`tablacognita-picked-${this.root.name}`, work)
      .catch(explained(`“${paths[0]}” could not be ${verb}`));
    if (this.watching) for (const path of paths.toReversed()) this.survey.look(path).catch(() => {});
    return result;
  }
}
