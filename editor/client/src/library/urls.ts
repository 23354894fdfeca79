export const DOCUMENT_URL_PREFIX = "tablacognita:doc/";

const TRACKING =
  /^(utm_\w+|(fb|g|d|ms|tw|tt|y)clid|[gw]braid|gad_source|srsltid|igshid|mc_[ce]id|mkt_tok|_ga|_gl|_hs(enc|mi)|ref_src)$/i;
const SECRET =
  /^((access|refresh|id|auth|session)?_?token|api_?key|client_secret|password|sig|(x-(amz|goog)-)?(signature|credential|security-token))$/i;

/** Null unless it is an http(s) address. */
function webAddress(address: string): URL | null {
  const url = URL.canParse(address) ? new URL(address) : null;
  return url && /^https?:$/.test(url.protocol) ? url : null;
}

/** Works on the text, because URLSearchParams would spell the other parameters anew. */
function without(parameters: string, unwanted: (name: string) => boolean): string {
  const kept = (pair: string) => pair && !unwanted(pair.split("=")[0] as string);
  return parameters.slice(1).split("&").filter(kept).join("&");
}

/** The address without what would let its reader sign in as the writer. Null unless it is http(s). */
export function withoutSecrets(address: string): string | null {
  const url = webAddress(address);
  if (!url) return null;
  // Beside `state`, `code` is an OAuth grant. Alone it is usually a country's or a product's.
  const isGrant = /[?&#]state=/.test(url.href);
  const isSecret = (name: string) => SECRET.test(name) || (isGrant && name === "code");
  url.username = url.password = "";
  url.search = without(url.search, isSecret);
  url.hash = without(url.hash, isSecret);
  return url.href;
}

/** The address by which the library knows a page. */
export function normalizeUrl(address: string): string {
  const safe = withoutSecrets(address);
  if (!safe) return address.trim().replace(/#.*/s, "");
  const url = new URL(safe);
  url.search = without(url.search, (name) => TRACKING.test(name));
  url.hash = "";
  return url.href;
}

/** Null unless it is an http(s) address. */
export function siteOf(address: string): string | null {
  return webAddress(address)?.hostname.replace(/^www\./, "") ?? null;
}
