// Removes secrets from a web address before it is stored or shown to agents. Any parameter could be a password, so
// only those known to identify a page are kept. The parts of a path have no names, so they are judged by how they
// look and by what comes before them.
import { percentDecoded } from "../base/percent-decoded";
import { hashString } from "../text/hash";
import { pairsOf, webAddress } from "./urls";

const setOf = (words: string) => new Set(words.trim().split(/\s+/));

/** In lower case, and without `_` or `-`. */
const PAGE_PARAMETERS = setOf(`
  id ids article articleid abstractid item itemid post postid pageid story storyid storyfbid fbid newsid
  thread threadid topic topicid product productid docid paperid bookid curid oldid diff doi isbn issn pmid
  arnumber asin v list title name slug file path chapter section volume issue version branch raw dl format
  q query search searchquery searchterm term keyword keywords tbm
  page tab view type category cat tag author year sort order lang language locale hl`);
/** These number a post, a topic or a place in a list on some sites, and hold a password or a token on others. */
const NUMBER_PARAMETERS = setOf("p t f n no num start offset");
/** After these, sites put an ID that only looks like a token. */
const BEFORE_AN_ID = setOf(`
  d e folders list channel playlist album artist track episode show design file board commit blob tree wiki`);
/** Words in the paths of links that sign their holder in, such as those for resetting a password. */
const ACCOUNT_STEPS = setOf(`
  reset resets password passwords passwordreset resetpassword pwd forgot recover recovery unlock verify
  verification confirm confirmation confirmations activate activation invite invites invitation invitations join
  magic magiclink login signin sign auth oauth oauth2 sso callback token tokens key otp secret session
  unsubscribe webhook webhooks share shared`);
/** Words that may come with those in the same part of a path, as in `confirm-email.php`. */
const BESIDE_A_STEP = setOf(`
  email mail account user my new set change accept access one time in up link code php html aspx jsp`);

const PLAIN_PIECE = /^(\p{Lu}?[\p{Ll}\p{M}]{1,16}\d{0,2}|[\p{Lo}\p{Lm}\p{M}]+|\d{0,5})$/u;
const NAME_IN_CAMEL_CASE = /^(?:[A-Z]{0,4}[a-z]{2,}(?![a-z])\d{0,4}){1,12}[A-Z]{0,4}$/;
/** A token this long can't be worked out from five digits of its hash. */
const LONG_TOKEN = 20;

const piecesOf = (text: string) => text.split(/[\s_.+/-]/);

/** Whether it is made of words and small numbers. */
export function isPlain(text: string): boolean {
  return piecesOf(text).every((piece) => PLAIN_PIECE.test(piece));
}

/** Base 64 and its kind. Hexadecimal is left alone, being how most sites number their pages. */
function looksLikeToken(text: string): boolean {
  return (text.match(/[\w-]{20,}/g) ?? []).some((run) => {
    const caseChanges = piecesOf(run)
      .filter((piece) => !NAME_IN_CAMEL_CASE.test(piece))
      .flatMap((piece) => piece.match(/[a-z]\d*[A-Z]/g) ?? []);
    return caseChanges.length >= 2;
  });
}

/** What replaces a secret. A long one leaves a short hash, so that pages which differ only in it stay distinct. */
function standIn(secret: string): string {
  if (secret.length < LONG_TOKEN) return "hidden";
  return `hidden-${Number.parseInt(hashString(secret), 16) % 100_000}`;
}

/** Such as `reset` and `confirm-email.php`, but not an article on how to reset a router. */
function isAccountStep(segment: string): boolean {
  const words = piecesOf(segment.replace(/([a-z])([A-Z])/g, "$1 $2").toLowerCase());
  const others = words.filter((word) => word && !BESIDE_A_STEP.has(word));
  return others.length > 0 && others.every((word) => ACCOUNT_STEPS.has(word));
}

function publicPath(path: string): string {
  // What follows a semicolon or an ampersand is parameters, such as a Java server's session.
  const segments = path.split("/").map((segment) => segment.replace(/[;&][\w.-]+=.*/, ""));
  const isSecret = (text: string, at: number) => {
    if (BEFORE_AN_ID.has(segments[at - 1] ?? "")) return false;
    // A user's number often comes between the step and its token.
    const followsStep = segments.slice(Math.max(at - 2, 0), at).some(isAccountStep);
    return looksLikeToken(text) || (followsStep && !isPlain(text));
  };
  return segments.map((it, at) => (isSecret(percentDecoded(it), at) ? standIn(it) : it)).join("/");
}

function publicPair(pair: string): string[] {
  const [spelling = "", ...rest] = pair.split("=");
  const name = spelling.toLowerCase().replace(/[_-]/g, "");
  const value = percentDecoded(rest.join("="));
  if (NUMBER_PARAMETERS.has(name)) return /^\d{1,9}$/.test(value) ? [pair] : [];
  if (!PAGE_PARAMETERS.has(name)) return [];
  // A redirect or a search may carry a whole address, with parameters of its own.
  const holdsAddress = /:\/\/|%2F|[?&;#][\w.-]+=/i.test(value);
  const asPath = `${name}/${value}`;
  return holdsAddress || publicPath(asPath) !== asPath ? [`${spelling}=${standIn(value)}`] : [pair];
}

/** The address without what could let its reader in as the writer. Null unless it is http(s). */
export function publicAddress(address: string): string | null {
  const url = webAddress(address);
  if (!url) return null;
  const hasStep = (path: string) => path.split("/").some(isAccountStep);
  const isLinkToAccount = hasStep(url.pathname);
  const fragment = percentDecoded(url.hash.slice(1));
  url.username = url.password = "";
  url.pathname = publicPath(url.pathname);
  url.search = isLinkToAccount ? "" : pairsOf(url).flatMap(publicPair).join("&");
  if (isLinkToAccount || !fragment || !isPlain(fragment) || hasStep(fragment)) url.hash = "";
  return url.href;
}

/** The public address without its fragment: what the library calls the page. */
export function pageUrl(address: string): string | null {
  return publicAddress(address)?.replace(/#.*/s, "") ?? null;
}
