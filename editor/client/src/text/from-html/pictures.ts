import type { Image, Root } from "mdast";
import { visit } from "unist-util-visit";

/** An address that means nothing outside the program or the computer that the HTML came from. */
const CARRIED = /^(?:$|(?!https?:)[a-z][a-z\d+.-]*:)/i;

/**
 * Gives each picture that the HTML carried or only named the address that `place` finds for it. One that gets
 * none gives way to its description. Pictures on the web keep their addresses, and are not fetched.
 */
export async function placePictures(
  tree: Root,
  place: (addresses: string[]) => Promise<Array<string | undefined>>,
): Promise<void> {
  const pictures: Image[] = [];
  visit(tree, "image", (picture) => {
    if (CARRIED.test(picture.url)) pictures.push(picture);
  });
  if (!pictures.length) return;
  const addresses = await place(pictures.map(({ url }) => url));
  for (const [index, picture] of pictures.entries()) {
    const url = addresses[index];
    Object.assign(picture, url ? { url } : { type: "text", value: picture.alt ?? "" });
  }
  visit(tree, (node) => {
    if (!("children" in node)) return;
    const isLeft = (child: (typeof node.children)[number]) =>
      child.type !== "paragraph" || child.children.some((inner) => inner.type !== "text" || inner.value);
    node.children = node.children.filter(isLeft) as typeof node.children;
  });
}
