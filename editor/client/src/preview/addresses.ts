/** Where a document may point. */
export interface Reachable {
  /** The hosts that the writer has consented to. */
  allowed: readonly string[];
  /** This server's. A request to it would carry the writer's cookie, and put the document's words in a log. */
  own: readonly string[];
}

const WEB = ["http:", "https:"];
const HANDED_TO_OTHER_APPS = ["mailto:", "tel:"];

/** Null for a relative address, which is never requested. `preview/local` finds its file. */
function absolute(address: string): URL | null {
  const full = address.startsWith("//") ? `https:${address}` : address;
  return URL.canParse(full) ? new URL(full) : null;
}

function isElsewhere(url: URL | null, { own }: Reachable): url is URL {
  return !!url && WEB.includes(url.protocol) && !own.includes(url.host.replace(/\.(?=:|$)/, ""));
}

/** The whole address of an image on the web, if the writer has allowed its host. */
export function allowedAddress(address: string, reachable: Reachable): string | null {
  const url = absolute(address);
  return isElsewhere(url, reachable) && reachable.allowed.includes(url.host) ? url.href : null;
}

export function vetLink(link: HTMLAnchorElement, reachable: Reachable): void {
  const address = link.getAttribute("href");
  if (address === null || address.startsWith("#")) return;
  const url = absolute(address);
  if (url && (HANDED_TO_OTHER_APPS.includes(url.protocol) || isElsewhere(url, reachable))) {
    Object.assign(link, { href: url.href, target: "_blank", rel: "noopener noreferrer" });
  } else {
    link.removeAttribute("href");
    link.dataset.address = address;
    link.title = `${address} cannot be opened from here`;
  }
}

export function vetImage(image: HTMLImageElement, reachable: Reachable): void {
  const address = image.getAttribute("src") ?? "";
  if (/^data:image\//i.test(address)) return;
  const url = absolute(address);
  if (!url) standIn(image, address);
  else if (!isElsewhere(url, reachable)) image.replaceWith(absent(image.alt || address, address));
  else if (!reachable.allowed.includes(url.host)) image.replaceWith(withheld(image.alt, url));
  else Object.assign(image, { referrerPolicy: "no-referrer", src: url.href });
}

/** A picture of the project and its stand-in, each by the other. */
const twins = new WeakMap<HTMLElement, HTMLElement>();

function standIn(image: HTMLImageElement, address: string): void {
  const frame = absent(image.alt || address, address);
  image.removeAttribute("src");
  // Dropped on the page, it would be added again.
  image.draggable = false;
  image.dataset.address = address;
  Object.assign(frame.dataset, image.dataset);
  twins.set(frame, image).set(image, frame);
  image.replaceWith(frame);
}

/** These two take a picture of the project, or its stand-in. */
export function showImage(element: HTMLElement, source: string): void {
  const image = element.matches("img") ? element : (twins.get(element) as HTMLElement);
  if (image !== element) element.replaceWith(image);
  if (image.getAttribute("src") !== source) image.setAttribute("src", source);
}

/** Gives the stand-in. */
export function hideImage(element: HTMLElement): HTMLElement {
  const frame = element.matches("img") ? (twins.get(element) as HTMLElement) : element;
  if (frame !== element) element.replaceWith(frame);
  return frame;
}

function absent(description: string, address: string): HTMLElement {
  const title = `${address} is not on the web, so it cannot be shown here`;
  return Object.assign(document.createElement("span"), {
    className: "absent-image",
    textContent: description,
    title,
  });
}

function withheld(description: string, url: URL): HTMLElement {
  const button = Object.assign(document.createElement("button"), { type: "button", title: url.href });
  button.textContent = `Show images from ${url.host}`;
  button.dataset.host = url.host;
  const frame = Object.assign(document.createElement("span"), { className: "absent-image" });
  // For a paste. Firefox leaves buttons out of what it copies.
  frame.dataset.withheld = url.href;
  frame.append(description, button);
  return frame;
}
