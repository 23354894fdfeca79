import { sleep } from "../../base/sleep";
import type { Survey } from "./survey";

interface ChangeRecord {
  type: string;
  relativePathComponents: string[];
  relativePathMovedFrom: string[] | null;
}

interface Observer {
  observe(handle: FileSystemHandle, options: { recursive: boolean }): Promise<void>;
  disconnect(): void;
}

declare const FileSystemObserver: new (callback: (records: ChangeRecord[]) => void) => Observer;

const LOOK_EVERY_MS = 400;
/** Without an observer, walking a large folder takes at most one part in this many of the time. */
const WALKING_SHARE = 10;

export interface Watched {
  root: FileSystemDirectoryHandle;
  survey: Survey;
  /** The documents that are open. They are looked at even with an observer, which hears nothing of a network drive. */
  openPaths(): string[];
  /** Told whether the page may write the folder, each time that it looks. */
  onPermission(isGranted: boolean): void;
  /** The folder as a whole has gone out of reach, or is back. */
  onReachChanged(): void;
}

/** Keeps a survey up to date. */
export class Watch {
  private observer: Observer | null = null;
  private isStopped = false;
  private isReadable = true;
  private isGranted: boolean | null = null;
  private nextWalk = Number.POSITIVE_INFINITY;
  /** Resolves once changes are heard, so that none is missed by a look that starts afterwards. */
  readonly started: Promise<void>;

  constructor(private readonly watched: Watched) {
    this.started = this.observe();
    void this.started.then(() => Promise.all([this.walk(), this.keepLooking()]));
  }

  stop(): void {
    this.isStopped = true;
    this.observer?.disconnect();
  }

  /** The browser grants and withdraws it without telling the page. */
  async checkPermission(): Promise<void> {
    const { root, onPermission, onReachChanged } = this.watched;
    const isGranted = (await root.queryPermission({ mode: "readwrite" })) === "granted";
    const isBack = isGranted && this.isGranted === false;
    this.isGranted = isGranted;
    onPermission(isGranted);
    if (!isBack) return;
    await this.observe();
    onReachChanged();
  }

  private async observe(): Promise<void> {
    this.observer?.disconnect();
    try {
      this.observer = new FileSystemObserver((records) => records.forEach(this.hear, this));
      await this.observer.observe(this.watched.root, { recursive: true });
      if (this.isStopped) this.stop();
    } catch {
      // The browser has none, or the folder is more than the system will watch.
      this.observer = null;
    }
  }

  private hear({ type, relativePathComponents, relativePathMovedFrom }: ChangeRecord): void {
    if (type === "errored") this.observer = null;
    for (const names of [relativePathComponents, relativePathMovedFrom])
      if (names) this.watched.survey.look(names.join("/")).catch(() => this.noteReadable(false));
  }

  private async keepLooking(): Promise<void> {
    const { survey, openPaths } = this.watched;
    while (!this.isStopped) {
      // A file that can't be read says so when it is read.
      await Promise.allSettled([
        this.checkPermission(),
        ...openPaths().map((path) => survey.lookAtFile(path)),
      ]);
      if (!(this.observer && this.isReadable) && Date.now() >= this.nextWalk) void this.walk();
      await sleep(LOOK_EVERY_MS);
    }
  }

  private async walk(): Promise<void> {
    const began = Date.now();
    this.nextWalk = Number.POSITIVE_INFINITY;
    const [{ status }] = await Promise.allSettled([this.watched.survey.lookAtAll()]);
    this.nextWalk = began + (Date.now() - began) * WALKING_SHARE;
    if (status === "fulfilled" && !this.isReadable) await this.observe();
    this.noteReadable(status === "fulfilled");
  }

  private noteReadable(isReadable: boolean): void {
    if (isReadable === this.isReadable) return;
    this.isReadable = isReadable;
    this.watched.onReachChanged();
  }
}
