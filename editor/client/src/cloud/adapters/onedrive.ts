import type { Bytes, Provider } from "../adapter";
import { CloudError } from "../errors";
import type { Options } from "../http";

interface Item {
  id: string;
  name: string;
  size: number;
  /** Follows the content alone, where eTag also follows the name and place. */
  cTag: string;
  eTag: string;
  folder?: object;
  deleted?: object;
  parentReference: { id: string };
  "@microsoft.graph.downloadUrl": string;
}

export const onedrive: Provider = {
  label: "OneDrive",
  flow: "code-with-pkce",
  authorizeParameters: { scope: "Files.ReadWrite offline_access", response_mode: "fragment" },
  adapter(http, { api }) {
    const itemUrl = (id: string) => `${api}/items/${encodeURIComponent(id)}`;

    // The reference asks for the type text/plain. draw.io reports a 415 for that, so we send no type either.
    async function put(url: string, body: Bytes, options: Options) {
      const { id, cTag } = await http.json<Item>(url, { method: "PUT", body, ...options });
      return { id, revision: cTag };
    }

    return {
      root: "root",
      async list(folder, nextLink) {
        const url = nextLink ?? `${itemUrl(folder)}/children?$select=id,name,folder`;
        const page = await http.json<{ value: Item[]; "@odata.nextLink"?: string }>(url);
        const entries = page.value.map(({ id, name, folder }) => ({ id, name, isFolder: Boolean(folder) }));
        return { entries, cursor: page["@odata.nextLink"] };
      },
      async stat(id) {
        const { name, size, cTag, eTag, ...item } = await http.json<Item>(itemUrl(id));
        if (item.deleted) throw new CloudError("gone", "That is no longer in OneDrive.");
        const downloadUrl = item["@microsoft.graph.downloadUrl"];
        return {
          id,
          name,
          size,
          revision: cTag,
          precondition: eTag,
          folder: item.parentReference.id,
          downloadUrl,
        };
      },
      // A page cannot follow the redirect from /content.
      download: ({ downloadUrl = "" }) => http.send(downloadUrl, { anonymous: true }),
      create: (folder, name, bytes) =>
        put(
          `${itemUrl(folder)}:/${encodeURIComponent(name)}:/content?@microsoft.graph.conflictBehavior=fail`,
          bytes,
          {},
        ),
      // If-Match is documented only for upload sessions. draw.io sends it with simple uploads too.
      overwrite: ({ id, precondition }, bytes) =>
        put(`${itemUrl(id)}/content`, bytes, { headers: { "If-Match": precondition } }),
    };
  },
};
