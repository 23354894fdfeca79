import type { Http } from "./http";

export const PROVIDER_IDS = ["google_drive", "onedrive", "dropbox", "box"] as const;
export type ProviderId = (typeof PROVIDER_IDS)[number];

/** What the operator registered, and the provider's addresses. */
export interface ProviderConfig {
  clientId: string;
  authorize: string;
  token: string;
  api: string;
  content: string;
}

export type CloudConfig = Partial<Record<ProviderId, ProviderConfig>>;

export interface Entry {
  id: string;
  name: string;
  isFolder: boolean;
}

export interface Written {
  id: string;
  /** Changes at every write, even if the content is the same as before. */
  revision: string;
}

export interface RemoteFile extends Written {
  name: string;
  size: number;
  folder: string;
  /** An ETag or the like. A write that sends it fails if the file has changed since. */
  precondition: string;
  downloadUrl?: string;
}

export type Bytes = Uint8Array<ArrayBuffer>;

export interface Adapter {
  root: string;
  list(folder: string, cursor?: string): Promise<{ entries: Entry[]; cursor?: string }>;
  /** Fails as "gone" for a file that is deleted or in the bin. */
  stat(id: string): Promise<RemoteFile>;
  download(file: RemoteFile): Promise<Response>;
  /** Fails as "conflict" if the name is taken. */
  create(folder: string, name: string, bytes: Bytes): Promise<Written>;
  /** Fails as "conflict" or "gone" if anything happened to the file since `stat`. */
  overwrite(file: RemoteFile, bytes: Bytes): Promise<Written>;
}

export interface Provider {
  label: string;
  /** "token" is the implicit flow, whose token cannot be renewed. */
  flow: "token" | "code" | "code-with-pkce";
  authorizeParameters: Record<string, string>;
  adapter(http: Http, config: ProviderConfig): Adapter;
}
