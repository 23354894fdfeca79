import DOMPurify from "dompurify";
import { type Reachable, vetImage, vetLink } from "./addresses";
import type { Rendered } from "./types";

/** DOMPurify puts this before every ID and name, so that none can stand in for one of the page's. */
export const ID_PREFIX = "user-content-";

// Nothing here runs, submits, styles or loads, except `img`, whose address is vetted.
const TAGS = `a abbr b bdi bdo blockquote br caption center cite code col colgroup dd del details dfn div dl dt em
  figcaption figure h1 h2 h3 h4 h5 h6 hr i img ins kbd li mark ol p pre q rp rt ruby s samp section small span
  strike strong sub summary sup table tbody td tfoot th thead time tr tt u ul var wbr`;
const ATTRIBUTES = `align alt class colspan data-at data-embed datetime dir height href id lang name open reversed
  rowspan scope span src start title type value width`;
/** The classes that the renderer writes. Any other could borrow a style from the editor. */
const OWN_CLASS =
  /^(?:alert-[a-z]+|citation|continue[ds]|done|front-matter|note|note-label|plain|task|to-do)$/;

const purifier = DOMPurify();
purifier.setConfig({
  ALLOWED_TAGS: TAGS.split(/\s+/),
  ALLOWED_ATTR: ATTRIBUTES.split(/\s+/),
  ALLOW_DATA_ATTR: false,
  ALLOW_ARIA_ATTR: false,
  SANITIZE_NAMED_PROPS: true,
  // With the prefix, a heading may be called "Title" or "Images" and keep its anchor.
  SANITIZE_DOM: false,
  RETURN_DOM_FRAGMENT: true,
});

/** The result belongs to an inert document, so nothing in it loads until it is put in the page. */
export function sanitise({ html, embeds }: Rendered, reachable: Reachable): DocumentFragment {
  const fragment = purifier.sanitize(`<body>${html}`, { RETURN_DOM_FRAGMENT: true }) as DocumentFragment;
  for (const element of fragment.querySelectorAll("[class]")) {
    element.className = [...element.classList].filter((name) => OWN_CLASS.test(name)).join(" ");
  }
  for (const link of fragment.querySelectorAll("a")) vetLink(link, reachable);
  for (const image of fragment.querySelectorAll("img")) vetImage(image, reachable);
  for (const mark of fragment.querySelectorAll(".done, .to-do"))
    mark.replaceWith(checkbox(mark.matches(".done")));
  fillEmbeds(fragment, embeds);
  return fragment;
}

function checkbox(done: boolean): HTMLElement {
  const properties = {
    type: "checkbox",
    disabled: true,
    defaultChecked: done,
    ariaLabel: done ? "Done" : "To do",
  };
  return Object.assign(document.createElement("input"), properties);
}

/** Each is used once, so a document that writes `data-embed` itself can move one but not multiply it. */
function fillEmbeds(fragment: DocumentFragment, embeds: Rendered["embeds"]): void {
  const unused = new Map(embeds.map((html, index) => [String(index), html]));
  for (const element of fragment.querySelectorAll<HTMLElement>("[data-embed]")) {
    const html = unused.get(element.dataset.embed as string);
    unused.delete(element.dataset.embed as string);
    if (html) element.innerHTML = html;
  }
}
