import type { CloudConfig } from "../cloud/adapter";
import type { Offer } from "../protocol/generated-assistant";

/** What the server says about this page. */
export interface PageConfig {
  accountId: string;
  standalone: boolean;
  /** Standalone's key, on the one visit on which a link lets this browser in. */
  key?: string;
  /** The server's public address. */
  address: string;
  /** The address of the list of this release's files. */
  release: string;
  cloud: CloudConfig;
  /** The operator's model, which answers until the writer chooses another. */
  assistant?: Offer | null;
}
