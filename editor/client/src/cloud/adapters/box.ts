import type { Bytes, Provider } from "../adapter";

interface Item {
  type: "file" | "folder" | "web_link";
  id: string;
  name: string;
  size: number;
  etag: string;
  file_version: { id: string };
  parent: { id: string } | null;
}

export const box: Provider = {
  label: "Box",
  flow: "code",
  authorizeParameters: { scope: "root_readwrite" },
  adapter(http, { api, content }) {
    async function upload(path: string, attributes: object, bytes: Bytes, headers?: Record<string, string>) {
      // Box reads the parts in order.
      const body = new FormData();
      body.append("attributes", JSON.stringify(attributes));
      body.append("file", new Blob([bytes]), "document");
      const { entries } = await http.json<{ entries: [Item] }>(content + path, {
        method: "POST",
        headers,
        body,
      });
      return { id: entries[0].id, revision: entries[0].file_version.id };
    }

    return {
      root: "0",
      async list(folder, marker) {
        const query = { usemarker: "true", limit: "1000", fields: "name", marker };
        type Page = { entries: Item[]; next_marker?: string | null };
        const page = await http.json<Page>(`${api}/folders/${folder}/items`, { query });
        const items = page.entries.filter(({ type }) => type !== "web_link");
        return {
          entries: items.map(({ id, name, type }) => ({ id, name, isFolder: type === "folder" })),
          cursor: page.next_marker || undefined,
        };
      },
      async stat(id) {
        const { name, size, file_version, etag, parent } = await http.json<Item>(`${api}/files/${id}`);
        return { id, name, size, revision: file_version.id, precondition: etag, folder: parent?.id ?? "0" };
      },
      // This redirects. Box doesn't document that pages may read that host, but its SDK's browser tests do so.
      download: ({ id }) => http.send(`${api}/files/${id}/content`),
      create: (folder, name, bytes) => upload("/files/content", { name, parent: { id: folder } }, bytes),
      overwrite: ({ id, name, precondition }, bytes) =>
        upload(`/files/${id}/content`, { name }, bytes, { "If-Match": precondition }),
    };
  },
};
