import type { Provider, ProviderConfig, Written } from "../adapter";
import { CloudError } from "../errors";
import type { Http, Options } from "../http";

const FOLDER = "application/vnd.google-apps.folder";
const GOOGLE_DOC = "application/vnd.google-apps.document";
const MARKDOWN = "text/markdown";
const LARGEST_SINGLE_UPLOAD = 5_000_000;
/** Without this, Drive says that a file in a shared drive does not exist. */
const ALL_DRIVES = { supportsAllDrives: "true" };

/**
 * With these, the consent page lets the writer choose a file that our scope does not yet cover. Google documents
 * them only for the code flow, but other browser-only apps use them with the token flow, as we do.
 */
export const PICKER_PARAMETERS = { trigger_onepick: "true", prompt: "consent" };

/**
 * Version 3 has no etag, so a write that must not race goes through version 2. Google's guides don't promise that
 * it honours If-Match, but draw.io saves this way.
 */
interface FileV2 {
  title: string;
  etag: string;
  fileSize?: string;
  headRevisionId: string;
  labels: { trashed: boolean };
  parents: Array<{ id: string }>;
}

const quoted = (text: string) => `'${text.replace(/['\\]/g, "\\$&")}'`;

async function upload(
  http: Http,
  url: string,
  options: Options,
  metadata: object,
  file: Blob,
): Promise<Written> {
  const description = new Blob([JSON.stringify(metadata)], { type: "application/json" });
  const send = (uploadType: string, body: Blob) =>
    http.send(url, { ...options, query: { ...ALL_DRIVES, uploadType, fields: "id,headRevisionId" }, body });
  let response: Response;
  if (file.size > LARGEST_SINGLE_UPLOAD) {
    // Nothing confirms that the content host takes resumable uploads.
    const session = (await send("resumable", description)).headers.get("Location") ?? "";
    response = await http.send(session, { ...options, method: "PUT", body: file });
  } else {
    const boundary = crypto.randomUUID();
    const parts = [description, file].flatMap((part) => [
      `--${boundary}\r\nContent-Type: ${part.type}\r\n\r\n`,
      part,
      "\r\n",
    ]);
    response = await send(
      "multipart",
      new Blob([...parts, `--${boundary}--`], { type: `multipart/related; boundary=${boundary}` }),
    );
  }
  const { id, headRevisionId } = await response.json();
  return { id, revision: headRevisionId };
}

/** Gives the new Google Doc's address. */
export async function createGoogleDoc(
  http: Http,
  { api }: ProviderConfig,
  name: string,
  html: string,
): Promise<string> {
  const file = new Blob([html], { type: "text/html" });
  const { id } = await upload(
    http,
    `${api}/upload/drive/v3/files`,
    { method: "POST" },
    { name, mimeType: GOOGLE_DOC },
    file,
  );
  return `https://docs.google.com/document/d/${id}/edit`;
}

export const googleDrive: Provider = {
  label: "Google Drive",
  flow: "token",
  authorizeParameters: { scope: "https://www.googleapis.com/auth/drive.file" },
  adapter(http, { api, content }) {
    type Page = { files: Array<{ id: string; name: string; mimeType: string }>; nextPageToken?: string };
    const search = (conditions: string[], pageToken?: string) =>
      http.json<Page>(`${api}/drive/v3/files`, {
        query: {
          ...ALL_DRIVES,
          includeItemsFromAllDrives: "true",
          q: ["trashed = false", ...conditions].join(" and "),
          fields: "nextPageToken,files(id,name,mimeType)",
          pageSize: "1000",
          pageToken,
        },
      });

    return {
      root: "root",
      async list(folder, cursor) {
        // Our scope covers the files that the writer picked but not their folders, so the top level lists every file
        // that we can see.
        const { files, nextPageToken } = await search(
          folder === "root" ? [] : [`${quoted(folder)} in parents`],
          cursor,
        );
        const entries = files
          .filter(
            ({ mimeType }) => mimeType === FOLDER || !mimeType.startsWith("application/vnd.google-apps."),
          )
          .map(({ id, name, mimeType }) => ({ id, name, isFolder: mimeType === FOLDER }));
        return { entries, cursor: nextPageToken };
      },
      async stat(id) {
        const { title, etag, fileSize, headRevisionId, labels, parents } = await http.json<FileV2>(
          `${api}/drive/v2/files/${id}`,
          { query: ALL_DRIVES },
        );
        if (labels.trashed) throw new CloudError("gone", "That is in Google Drive's bin.");
        if (!headRevisionId) throw new CloudError("other", `“${title}” is not a text file.`);
        return {
          id,
          name: title,
          size: Number(fileSize),
          revision: headRevisionId,
          precondition: etag,
          folder: parents[0]?.id ?? "root",
        };
      },
      download: ({ id }) =>
        http.send(`${api}/drive/v3/files/${id}`, { query: { ...ALL_DRIVES, alt: "media" } }),
      async create(folder, name, bytes) {
        // Drive would make a second file of the name.
        const { files } = await search([`name = ${quoted(name)}`, `${quoted(folder)} in parents`]);
        if (files.length) throw new CloudError("conflict", "The name is taken.");
        const file = new Blob([bytes], { type: MARKDOWN });
        return upload(
          http,
          `${api}/upload/drive/v3/files`,
          { method: "POST" },
          { name, parents: [folder] },
          file,
        );
      },
      overwrite({ id, precondition }, bytes) {
        const options = { method: "PUT", headers: { "If-Match": precondition } };
        // On the usual host, a page is not allowed to read the reply to this: github.com/runmedev/web/pull/356
        return upload(
          http,
          `${content}/upload/drive/v2/files/${id}`,
          options,
          {},
          new Blob([bytes], { type: MARKDOWN }),
        );
      },
    };
  },
};
