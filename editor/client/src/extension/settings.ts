import { type Signal, signal } from "@preact/signals-core";
import { randomId } from "../base/random-id";
import { webAddress } from "../library/urls";

export interface Settings {
  /** Nothing is offered to agents until the writer has connected. */
  connected: boolean;
  address: string;
  key: string | null;
  sessionId: string;
  paused: boolean;
  similarity: boolean;
  excludedSites: string[];
  /** Hashes of the forgotten pages that a tab still shows. That tab must not bring them back. */
  forgotten: string[];
}

/** The settings as a signal that stores itself. The server that made the download is the first suggestion. */
export async function loadSettings(): Promise<Signal<Settings>> {
  const settings = signal<Settings>({
    connected: false,
    key: null,
    sessionId: randomId("ext"),
    paused: false,
    similarity: false,
    excludedSites: [],
    forgotten: [],
    ...(await (await fetch("server.json")).json()),
    ...(await chrome.storage.local.get<Partial<Settings>>()),
  });
  settings.subscribe((latest) => void chrome.storage.local.set(latest));
  return settings;
}

const LOOPBACK = ["127.0.0.1", "localhost", "[::1]"];

/** The origin of what the writer typed or pasted, which may be the MCP address. */
export function serverOrigin(typed: string): string {
  const url = webAddress(typed);
  if (url?.protocol === "https:" || (url?.protocol === "http:" && LOOPBACK.includes(url.hostname)))
    return url.origin;
  throw new Error("The address must start with https://, or with http:// for a server on this computer.");
}

/** The editor's own pages are left out: their titles name documents that the writer may not have shared. */
export function isEditor(address: string, settings: Settings): boolean {
  const [page, server] = [new URL(address), new URL(settings.address)];
  const isLocal = (url: URL) => LOOPBACK.includes(url.hostname);
  return (
    page.port === server.port && (page.hostname === server.hostname || (isLocal(page) && isLocal(server)))
  );
}

/** A site includes its subdomains. */
export function isOnSite(address: string, site: string): boolean {
  return `.${new URL(address).hostname}`.endsWith(`.${site}`);
}

export function isExcluded(address: string, settings: Settings): boolean {
  return isEditor(address, settings) || settings.excludedSites.some((site) => isOnSite(address, site));
}
