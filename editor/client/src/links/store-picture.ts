import { picturesFolderOf } from "../project/loose-pictures";
import { HomeConflict } from "../storage/home";
import { folderOf } from "../storage/paths";
import { withoutEnding } from "../text/file-names";
import { pictureEnding } from "./address";
import { folded } from "./file-index";
import { joinPath } from "./resolve";
import type { LinkScope } from "./scope";

const LONGEST_STEM = 60;
/** What browsers call a picture from the clipboard. */
const NAMELESS = /^(image\.\w+)?$/;
const ATTEMPTS = 1000;

/** A name that any disk takes, and that needs no escapes in a link. */
function safeStem(name: string): string {
  const words = withoutEnding(name)
    .normalize()
    .match(/[\p{L}\p{M}\p{N}_]+/gu) ?? ["picture"];
  return [...words.join("-")].slice(0, LONGEST_STEM).join("");
}

/** Stores a picture, and gives the Markdown that shows it. */
export async function storePicture(scope: LinkScope, file: File): Promise<string> {
  const { description, address } = await storeBesideDocument(scope, file);
  return `![${description}](${address})`;
}

/** Stores a picture under a free name, or reuses a file that has the same name and bytes. */
export async function storeBesideDocument(
  scope: LinkScope,
  file: File,
  firstNumber = 1,
): Promise<{ description: string; address: string }> {
  const ending = pictureEnding(file.type);
  if (!ending)
    throw new Error(`Browsers can't show “${file.name || file.type}”. Convert it to PNG or JPEG first.`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  await scope.ready;
  const record = scope.session.record.peek();
  const isNameless = NAMELESS.test(file.name);
  const stem = safeStem(isNameless ? record.name : file.name);
  const description = isNameless ? "" : stem.replaceAll(/[-_]+/g, " ").trim();
  for (let number = firstNumber; ; number++) {
    const name = `${stem}${isNameless || number > 1 ? `-${number}` : ""}.${ending}`;
    const address = scope.folder ? name : `${picturesFolderOf(record)}/${name}`;
    const path = joinPath(folderOf(scope.path), address);
    // Many disks don't tell names apart by their letter case.
    const twin = [...(scope.files?.withSameName(path) ?? [])].find((other) => folded(other) === folded(path));
    if (twin && twin !== path) continue;
    const present = await scope.home.read(path);
    if (present && indexedDB.cmp(present.bytes, bytes) !== 0) continue;
    try {
      if (!present) await scope.home.write(path, bytes, null);
    } catch (error) {
      if (error instanceof HomeConflict && number < firstNumber + ATTEMPTS) continue;
      throw error;
    }
    scope.folder?.listing.note(path, { path, updatedAt: Date.now() });
    return { description, address };
  }
}
