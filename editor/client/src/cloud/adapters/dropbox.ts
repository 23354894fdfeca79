import type { Bytes, Provider } from "../adapter";

interface Metadata {
  ".tag": string;
  id: string;
  name: string;
  path_lower: string;
  rev: string;
  size: number;
}

/** A header holds only ASCII. */
function argumentHeader(argument: object): Record<string, string> {
  const escaped = (unit: string) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return { "Dropbox-API-Arg": JSON.stringify(argument).replace(/[\u007f-\uffff]/g, escaped) };
}

export const dropbox: Provider = {
  label: "Dropbox",
  flow: "code-with-pkce",
  authorizeParameters: {
    token_access_type: "offline",
    scope: "files.metadata.read files.content.read files.content.write",
  },
  adapter(http, { api, content }) {
    const call = <Body>(route: string, argument: object) =>
      http.json<Body>(`${api}/files/${route}`, {
        method: "POST",
        headers: { "Content-Type": "application/json" },
        body: JSON.stringify(argument),
      });

    async function upload(path: string, mode: unknown, body: Bytes) {
      // Without strict_conflict, an update brings a deleted file back.
      const argument = argumentHeader({ path, mode, autorename: false, strict_conflict: true });
      const headers = { ...argument, "Content-Type": "application/octet-stream" };
      const { id, rev } = await http.json<Metadata>(`${content}/files/upload`, {
        method: "POST",
        headers,
        body,
      });
      return { id, revision: rev };
    }

    return {
      root: "",
      async list(path, cursor) {
        type Page = { entries: Metadata[]; cursor: string; has_more: boolean };
        const page = await (cursor
          ? call<Page>("list_folder/continue", { cursor })
          : call<Page>("list_folder", { path }));
        return {
          entries: page.entries.map((item) => ({
            id: item.id,
            name: item.name,
            isFolder: item[".tag"] === "folder",
          })),
          cursor: page.has_more ? page.cursor : undefined,
        };
      },
      async stat(path) {
        const { id, name, size, rev, path_lower } = await call<Metadata>("get_metadata", { path });
        return {
          id,
          name,
          size,
          revision: rev,
          precondition: rev,
          folder: path_lower.replace(/\/[^/]*$/, ""),
        };
      },
      download: ({ id }) =>
        http.send(`${content}/files/download`, { method: "POST", headers: argumentHeader({ path: id }) }),
      create: (folder, name, bytes) => upload(`${folder}/${name}`, "add", bytes),
      overwrite: ({ id, precondition }, bytes) =>
        upload(id, { ".tag": "update", update: precondition }, bytes),
    };
  },
};
