import { takingTurns } from "../../base/turns";
import { IGNORE_FILE, IgnoreRules } from "../git-ignore";
import type { HomeEntry } from "../home";
import { folderOf, isHidden, isWithin, isWithinReach, NOTES_FOLDER, nameIn, pathIn } from "../paths";
import { directoryAt, fileAt, unlessAbsent } from "./handles";

type Handle = FileSystemDirectoryHandle | FileSystemFileHandle;
type Found = HomeEntry & { size: number };

/** Chrome writes a file under this ending, and then swaps it in. */
const SWAP_FILE = /\.crswap$/;

const isWanted = (path: string) => (path === NOTES_FOLDER || isWithinReach(path)) && !SWAP_FILE.test(path);
const stampOf = (found?: Found) => found && `${found.updatedAt}:${found.size}:${found.ignored}`;

/** The files of a picked folder as they were at the last look. Each new look reports what has changed to `tell`. */
export class Survey {
  private readonly files = new Map<string, Found>();
  /** By path, the rules of each folder that git does not ignore. Only those folders are searched. */
  private readonly rules = new Map<string, IgnoreRules>();
  private readonly inTurn = takingTurns();
  private readonly waiting = new Map<string, Promise<void>>();
  private wholeLook: Promise<void> | null = null;
  private isKnown = false;

  constructor(
    private readonly root: FileSystemDirectoryHandle,
    private readonly tell: (path: string, entry: HomeEntry | null) => void,
  ) {}

  /** Looks at a file, or at a folder and all in it. The path "" is the whole folder. */
  look(path: string): Promise<void> {
    if (nameIn(path) === IGNORE_FILE) return this.look(folderOf(path));
    if (path && (!isWanted(path) || this.isInIgnoredFolder(path))) return Promise.resolve();
    const look =
      this.waiting.get(path) ??
      this.inTurn(() => {
        this.waiting.delete(path);
        return this.compare(path);
      });
    this.waiting.set(path, look);
    return look;
  }

  /** Joins a look at the whole that is under way, since that takes seconds in a large folder. */
  lookAtAll(): Promise<void> {
    this.wholeLook ??= this.look("").finally(() => {
      this.wholeLook = null;
    });
    return this.wholeLook;
  }

  /** Checks one file at once, without queueing behind other looks. It may be in an ignored folder. */
  async lookAtFile(path: string): Promise<void> {
    const file = await fileAt(this.root, path);
    const ignored = this.rules.get(folderOf(path))?.ignores(path) ?? true;
    if (this.isKnown) this.note(path, file ? describe(path, file, ignored) : undefined);
  }

  async visible(): Promise<HomeEntry[]> {
    await this.lookAtAll();
    return this.inTurn(async () => [...this.files.values()].filter(({ path }) => !isHidden(path)));
  }

  /** Waits for no other look, since a document needs its notes to open. */
  async notes(): Promise<HomeEntry[]> {
    const [handle, found] = [await this.find(NOTES_FOLDER), new Map<string, Found>()];
    if (handle?.kind === "directory") await this.walk(NOTES_FOLDER, handle, new IgnoreRules(), found);
    return [...found.values()];
  }

  /** Changes there are skipped, since an installer or a build can make thousands. */
  private isInIgnoredFolder(path: string): boolean {
    const folder = folderOf(path);
    if (!folder || folder === NOTES_FOLDER || this.rules.has(folder)) return false;
    return this.rules.get(folderOf(folder))?.ignores(`${folder}/`) ?? this.isInIgnoredFolder(folder);
  }

  private async compare(path: string): Promise<void> {
    const parent = folderOf(path);
    // Its folder is new too.
    if (path && !this.rules.has(parent)) return this.compare(parent);
    const found = new Map<string, Found>();
    const handle = path ? await this.find(path) : this.root;
    if (handle) await this.walk(path, handle, (path && this.rules.get(parent)) || new IgnoreRules(), found);
    const held = this.rules.has(path) ? [...this.files.keys()] : [];
    const missing = held.filter((each) => !found.has(each) && each.startsWith(pathIn(path, "")));
    // What has come is told first, so that a file that was renamed can be found at once.
    for (const [each, entry] of found) this.note(each, entry);
    if (!found.has(path)) this.note(path, undefined);
    for (const each of missing) await this.dropUnlessIgnored(each);
    this.isKnown = true;
  }

  /** A file in an ignored folder is known only if the writer has opened it, and no walk comes by it. */
  private async dropUnlessIgnored(path: string): Promise<void> {
    const isOutOfSight = this.files.get(path)?.ignored && !this.rules.has(folderOf(path));
    if (isOutOfSight) await this.lookAtFile(path);
    else this.note(path, undefined);
  }

  private note(path: string, entry: Found | undefined): void {
    if (stampOf(entry) === stampOf(this.files.get(path))) return;
    if (entry) this.files.set(path, entry);
    else this.files.delete(path);
    if (this.isKnown) this.tell(path, entry ?? null);
  }

  private async find(path: string): Promise<Handle | null> {
    const parent = await directoryAt(this.root, folderOf(path)).catch(unlessAbsent);
    const file = await parent?.getFileHandle(nameIn(path)).catch(unlessAbsent);
    return file ?? (await parent?.getDirectoryHandle(nameIn(path)).catch(unlessAbsent)) ?? null;
  }

  private async walk(path: string, handle: Handle, outer: IgnoreRules, found: Map<string, Found>) {
    if (handle.kind === "file") {
      found.set(path, describe(path, await handle.getFile(), outer.ignores(path)));
      return;
    }
    const isNotes = path === NOTES_FOLDER;
    if (path && !isNotes && outer.ignores(`${path}/`)) return this.forgetFolder(path);
    const children = await Array.fromAsync(handle.values());
    const patterns = children.some(({ name }) => name === IGNORE_FILE) && (await fileAt(handle, IGNORE_FILE));
    const rules = isNotes ? new IgnoreRules() : outer.inside(path, patterns ? await patterns.text() : "");
    this.rules.set(path, rules);
    const visit = async (child: Handle) => {
      const inner = pathIn(path, child.name);
      // One that has just gone, or is closed to this user, must not hide the rest.
      if (isWanted(inner)) await this.walk(inner, child, rules, found).catch(() => {});
    };
    await Promise.all(children.filter(({ kind }) => kind === "file").map(visit));
    // One at a time, so that reading a document does not queue behind thousands of requests.
    for (const child of children) if (child.kind === "directory") await visit(child);
  }

  private forgetFolder(folder: string): void {
    if (!this.rules.has(folder)) return;
    for (const each of this.rules.keys()) if (isWithin(each, folder)) this.rules.delete(each);
    for (const each of this.files.keys()) if (each.startsWith(`${folder}/`)) this.note(each, undefined);
  }
}

function describe(path: string, { lastModified, size }: File, ignored: boolean): Found {
  return { path, updatedAt: lastModified, size, ...(ignored && { ignored }) };
}
