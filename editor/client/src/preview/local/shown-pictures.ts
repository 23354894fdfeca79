import type { LinkScope } from "../../links/scope";
import { dataAddress } from "../export/data-address";

/** Beyond this, pictures that have scrolled out of the page are let go. */
const KEPT_BYTES = 32_000_000;

export interface Picture {
  /** Null if the file is missing, or can't be read. */
  address: string | null;
  failure?: string;
  size: number;
}

/** The pictures that a preview has read, by path. */
export class ShownPictures {
  private readonly loaded = new Map<string, Picture>();
  /** The latest reading of each, which outdates any earlier one. */
  private readonly reading = new Map<string, Promise<Picture>>();

  constructor(
    private readonly scope: LinkScope,
    private readonly onLoad: () => void,
  ) {}

  /** Undefined until it has been read. */
  at(path: string): Picture | undefined {
    if (!this.loaded.has(path) && !this.reading.has(path)) void this.load(path);
    return this.loaded.get(path);
  }

  /** The old picture stays until the new one is there. Without a path, all are read again. */
  refresh(changed?: string): void {
    for (const path of new Set([...this.loaded.keys(), ...this.reading.keys()]))
      if (!changed || path === changed) void this.load(path);
  }

  /** `inUse` holds the addresses that the page shows. */
  trim(inUse: Set<string>): void {
    let size = [...this.loaded.values()].reduce((sum, picture) => sum + picture.size, 0);
    for (const [path, picture] of this.loaded) {
      if (size <= KEPT_BYTES || inUse.has(picture.address ?? "")) continue;
      size -= picture.size;
      this.drop(path);
    }
  }

  close(): void {
    this.reading.clear();
    for (const path of this.loaded.keys()) this.drop(path);
  }

  private drop(path: string): void {
    release(this.loaded.get(path));
    this.loaded.delete(path);
  }

  private async load(path: string): Promise<void> {
    const reading = this.read(path).catch(({ message }: Error) => ({
      address: null,
      failure: message,
      size: 0,
    }));
    this.reading.set(path, reading);
    const picture = await reading;
    if (this.reading.get(path) !== reading) return release(picture);
    this.reading.delete(path);
    // The folder is out of reach for now, which says nothing about the picture.
    if (picture.failure && this.loaded.get(path)?.address) return;
    this.drop(path);
    this.loaded.set(path, picture);
    this.onLoad();
  }

  private async read(path: string): Promise<Picture> {
    const blob = await this.scope.readPicture(path);
    if (!blob) return { address: null, size: 0 };
    // Opened in a tab of its own, an SVG at a blob address would be a page of this site.
    const address = blob.type === "image/svg+xml" ? await dataAddress(blob) : URL.createObjectURL(blob);
    return { address, size: blob.size };
  }
}

function release(picture?: Picture): void {
  if (picture?.address?.startsWith("blob:")) URL.revokeObjectURL(picture.address);
}
