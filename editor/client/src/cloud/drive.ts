import type { Preferences } from "../storage/preferences";
import type { Adapter, Entry, Provider, ProviderConfig, ProviderId } from "./adapter";
import { box } from "./adapters/box";
import { dropbox } from "./adapters/dropbox";
import { googleDrive } from "./adapters/google-drive";
import { onedrive } from "./adapters/onedrive";
import { storedGrant } from "./grants";
import { Http } from "./http";
import { OAuth } from "./oauth";

const PROVIDERS: Record<ProviderId, Provider> = { google_drive: googleDrive, onedrive, dropbox, box };

/** The writer's storage at one provider. */
export class Drive {
  readonly label: string;
  readonly oauth: OAuth;
  readonly http: Http;
  readonly adapter: Adapter;

  constructor(
    readonly id: ProviderId,
    readonly config: ProviderConfig,
    preferences: Preferences,
  ) {
    const provider = PROVIDERS[id];
    this.label = provider.label;
    this.oauth = new OAuth(provider, config, storedGrant(preferences, id));
    this.http = new Http(provider.label, this.oauth);
    this.adapter = provider.adapter(this.http, config);
  }

  async *pages(folder: string): AsyncGenerator<Entry[]> {
    let cursor: string | undefined;
    do {
      const page = await this.adapter.list(folder, cursor);
      cursor = page.cursor;
      yield page.entries;
    } while (cursor);
  }
}
