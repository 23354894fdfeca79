import { useSignal } from "@preact/signals";
import { pictureType } from "../../links/address";
import { dataAddress } from "../../preview/export/data-address";
import type { Folder } from "../../project/folder/folder";
import type { App } from "../app";

function Picture({ address, name }: { address: string; name: string }) {
  const size = useSignal("");
  return (
    <figure class="folder-picture">
      <img
        src={address}
        alt={name}
        onLoad={({ currentTarget }) =>
          (size.value = `${currentTarget.naturalWidth} × ${currentTarget.naturalHeight}`)
        }
        onError={() => (size.value = "This browser can't draw it.")}
      />
      <figcaption class="muted">{size}</figcaption>
    </figure>
  );
}

export async function showPicture({ dialogs, shell }: App, folder: Folder, path: string, name: string) {
  const type = pictureType(path);
  if (!type) return shell.notify(`“${name}” is no document or picture, so it can't be shown here.`);
  const file = await folder.home.read(path);
  if (!file) throw new Error(`“${path}” is no longer in ${folder.name}.`);
  // At a data address, an SVG file never gets this page's origin.
  const address = await dataAddress(new Blob([file.bytes], { type }));
  await dialogs.show({ title: path, wide: true, body: () => <Picture address={address} name={name} /> });
}
