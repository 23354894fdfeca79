// Pictures that depend on the theme, or that are written as SVG, become plain images, which can be vetted.
import type { Theme } from "./types";

const INK = { light: "#24221f", dark: "#e6e3dc", either: "#808080" };
const SCHEME = /^\s*\(\s*prefers-color-scheme\s*:\s*(light|dark)\s*\)\s*$/i;
/** GitHub's older way to say the same. */
export const SCHEME_FRAGMENT = /#gh-(light|dark)-mode-only$/;

/** As an image, an SVG runs no script, fetches nothing and styles only itself. The result is still unsafe. */
export function withSvgAsImages(html: string, theme: Theme): string {
  if (!/<svg[\s>]/i.test(html)) return html;
  const page = new DOMParser().parseFromString(`<body>${html}`, "text/html");
  for (const svg of page.querySelectorAll<SVGSVGElement>("svg:not(svg *)")) {
    // Prose that only mentions the tag keeps its words.
    if (!svg.firstElementChild) {
      svg.replaceWith(...svg.childNodes);
      continue;
    }
    // An image inherits nothing, so `currentColor` would be black.
    if (!svg.hasAttribute("color")) svg.setAttribute("color", INK[theme]);
    const image = page.createElement("img");
    image.alt = svg.getAttribute("aria-label") ?? svg.querySelector("title")?.textContent ?? "";
    image.src = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(svg))}`;
    svg.replaceWith(image);
  }
  return page.body.innerHTML;
}

/** Leaves no `source` and no `srcset`, which a browser would load without consent. */
export function choosePictures(fragment: DocumentFragment, theme: Theme): void {
  for (const image of fragment.querySelectorAll("img")) {
    const addresses = { light: addressOf(image, "light"), dark: addressOf(image, "dark") };
    if (addresses.light === addresses.dark) continue;
    const versions = (theme === "either" ? (["light", "dark"] as const) : [theme]).flatMap((scheme) => {
      const [version, address] = [image.cloneNode() as HTMLImageElement, addresses[scheme]];
      if (address === null) return [];
      version.setAttribute("src", address);
      if (theme === "either") version.dataset.scheme = scheme;
      return version;
    });
    image.replaceWith(...versions);
  }
  for (const source of fragment.querySelectorAll("source")) source.remove();
  for (const element of fragment.querySelectorAll("[srcset]")) element.removeAttribute("srcset");
}

/** Null if the image is for the other scheme only. */
function addressOf(image: HTMLImageElement, scheme: "light" | "dark"): string | null {
  const own = image.getAttribute("src") ?? "";
  if ((SCHEME_FRAGMENT.exec(own)?.[1] ?? scheme) !== scheme) return null;
  const sources = [...(image.closest("picture")?.querySelectorAll("source") ?? [])];
  const chosen = sources.find(({ media }) => SCHEME.exec(media)?.[1]?.toLowerCase() === scheme);
  return /\S*[^\s,]/.exec(chosen?.getAttribute("srcset") ?? "")?.[0] ?? own;
}
