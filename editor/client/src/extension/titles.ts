import { percentDecoded } from "../base/percent-decoded";
import { isPlain, pageUrl, publicAddress } from "../library/public-address";
import { siteOf } from "../library/urls";

const LONGEST_TITLE = 300;
const SHORTEST_SECRET = 6;
const ADDRESS = /https?:\/\/\S+|(?<![\w.-])[\w-]+(?:\.[\w-]+)+(?::\d+)?\/\S+/gi;
/** What servers, and the proxies in front of them, call the page that they send when they can't send the real one. */
const FAILURE = new RegExp(
  [
    /^(http )?(error|status) ?[45]\d\d\b|^[45]\d\d( error)?$|^(application |server )?error$|\| 5\d\d: /,
    /\b(bad gateway|gateway time-?out|internal server error|too many requests|service (temporarily )?unavailable)\b/,
    /\b(404|page) not found\b|^(40\d\W*)?(not found|forbidden|unauthorized|access denied)$/,
    /\b(down for|under) maintenance\b|^(site )?maintenance$|^just a moment\W*$/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "i",
);

const withScheme = (address: string) => (/^https?:\/\//i.test(address) ? address : `http://${address}`);

/** The browser calls a page that has no title by its address, and one that it can't reach by its host. */
function isOwnAddress(title: string, address: string): boolean {
  return siteOf(withScheme(title)) === siteOf(address) && /^[^\s]*([/?#]|$)/.test(title);
}

/** Whether the title says nothing about the page, so that any earlier one is better. */
export function isPlaceholder(title: string, address: string): boolean {
  return isOwnAddress(title, address) || FAILURE.test(title);
}

function withPublicAddresses(title: string): string {
  return title.replace(ADDRESS, (found) => {
    const address = withScheme(found);
    const shown = publicAddress(address);
    if (!shown || shown === new URL(address).href) return found;
    return address === found ? shown : shown.slice("http://".length);
  });
}

/** The title without anything that was left out of the address. An image, for one, is called by its file's name. */
export function publicTitle(title: string, address: string): string {
  const url = pageUrl(address) as string;
  if (!title || (isOwnAddress(title, address) && /[/?#]/.test(title))) return url;
  const kept = percentDecoded(publicAddress(address) as string);
  const secrets = percentDecoded(address)
    .split(/[/?#&;=:@+\s]/)
    .filter((part) => part.length >= SHORTEST_SECRET && !isPlain(part) && !kept.includes(part));
  return secrets
    .reduce((rest, secret) => rest.replaceAll(secret, "hidden"), withPublicAddresses(title))
    .slice(0, LONGEST_TITLE);
}
