import { signal } from "@preact/signals";
import type { Browsing, Listing } from "../../library/browse";

const EVERYTHING: Browsing = { query: "", tag: null, similarTo: null };

/** What the writer is looking for, and what was found: in the documents panel, or the extension's popup. */
export class Browser<Found extends Listing = Listing> {
  readonly browsing = signal(EVERYTHING);
  readonly listing = signal<Found | null>(null);
  readonly failure = signal<string | null>(null);
  /** The ID of the page whose tags are being edited. */
  readonly editing = signal<string | null>(null);
  /** The title of the page in `similarTo`. */
  likeTitle = "";
  private running = false;
  private again = false;

  constructor(private readonly list: (browsing: Browsing) => Promise<Found>) {}

  get isFiltering(): boolean {
    const { query, tag, similarTo } = this.browsing.value;
    return Boolean(query.trim() || tag || similarTo);
  }

  narrow(fields: Partial<Browsing>): void {
    this.editing.value = null;
    this.browsing.value = { ...this.browsing.peek(), similarTo: null, ...fields };
    void this.refresh();
  }

  showSimilar({ id, title }: { id: string; title: string }): void {
    this.likeTitle = title;
    this.narrow({ ...EVERYTHING, similarTo: id });
  }

  showAll(): void {
    this.narrow(EVERYTHING);
  }

  /** Requests that come while one is running make just one more. */
  async refresh(): Promise<void> {
    this.again = true;
    if (this.running) return;
    this.running = true;
    while (this.again) {
      this.again = false;
      try {
        this.listing.value = await this.list(this.browsing.peek());
        this.failure.value = null;
      } catch (error) {
        this.failure.value = (error as Error).message;
      }
    }
    this.running = false;
  }
}
