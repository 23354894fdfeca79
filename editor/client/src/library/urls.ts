export const DOCUMENT_URL_PREFIX = "tablacognita:doc/";
/** Before the path of a document in the open folder. */
export const FILE_URL_PREFIX = "tablacognita:file/";

const TRACKING =
  /^(utm_\w+|(fb|g|d|ms|tw|tt|y)clid|[gw]braid|gad_source|srsltid|igshid|mc_[ce]id|mkt_tok|_ga|_gl|_hs(enc|mi)|ref_src)$/i;

/** Null unless it is an http(s) address. */
export function webAddress(address: string): URL | null {
  const url = URL.canParse(address) ? new URL(address) : null;
  return url && /^https?:$/.test(url.protocol) ? url : null;
}

/** A query's `name=value` pairs exactly as written. `URLSearchParams` would re-encode them. */
export function pairsOf(url: URL): string[] {
  return url.search.slice(1).split("&").filter(Boolean);
}

/** One spelling for the addresses that fetch the same thing. It may hold secrets: see `publicAddress`. */
export function normalizeUrl(address: string): string {
  const url = webAddress(address);
  if (!url) return address.trim().replace(/#.*/s, "");
  url.search = pairsOf(url)
    .filter((pair) => !TRACKING.test(pair.split("=")[0] as string))
    .join("&");
  url.username = url.password = url.hash = "";
  return url.href;
}

/** Null unless it is an http(s) address. */
export function siteOf(address: string): string | null {
  return webAddress(address)?.hostname.replace(/^www\./, "") ?? null;
}
