import { webAddress } from "../../library/urls";
import { allowedHosts } from "../../project/allowed-hosts";
import { ToolError } from "../../protocol/errors";
import { MAX_DOCUMENT_BYTES } from "../../protocol/generated";
import type { DecodedText } from "../../text/charsets";
import { decode } from "../../text/encoding";
import { DOCUMENT_LIMIT } from "../../text/size";
import type { ToolContext } from "../context";

const FETCH_SECONDS = 25;

/** The address to read. A GitHub file page stands for its raw file. */
export function sourceAddress(source: string): URL {
  const url = webAddress(source);
  if (!url || url.username || url.password) {
    throw new ToolError(
      "INVALID_REQUEST",
      "source must be a path in the project, an http(s) URL without credentials, or a library URL. The tab " +
        "cannot read other local files: ask the writer to open the file.",
    );
  }
  const [, repository, file] = url.pathname.match(/^(\/[^/]+\/[^/]+)\/(?:blob|raw)(\/.+)/) ?? [];
  const isGitHub = /^(www\.)?github\.com$/.test(url.host) && file;
  return isGitHub ? new URL(`https://raw.githubusercontent.com${repository}${file}`) : url;
}

async function allowHost(url: URL, { preferences, confirm, caller }: ToolContext): Promise<void> {
  const hosts = allowedHosts(preferences);
  if (hosts.peek().includes(url.host)) return;
  await confirm({
    title: `Read from ${url.host}?`,
    detail: `${caller.name} wants to open ${url.href}. Accepting also lets later documents and images load from this host.`,
  });
  hosts.value = [...hosts.peek(), url.host];
}

async function readBounded(response: Response): Promise<Uint8Array> {
  let size = 0;
  const bounded = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      size += chunk.length;
      if (size > MAX_DOCUMENT_BYTES) throw new RangeError();
      output.enqueue(chunk);
    },
  });
  return new Uint8Array(
    await new Response(response.body?.pipeThrough(bounded)).arrayBuffer().catch((error) => {
      if (size <= MAX_DOCUMENT_BYTES) throw error;
      throw new ToolError(
        "PAYLOAD_TOO_LARGE",
        `That file is over ${DOCUMENT_LIMIT}, the most that a document can be.`,
      );
    }),
  );
}

async function download(url: URL, { signal }: ToolContext): Promise<{ bytes: Uint8Array; from: URL }> {
  const timeout = AbortSignal.timeout(FETCH_SECONDS * 1000);
  try {
    const response = await fetch(url, {
      credentials: "omit",
      referrerPolicy: "no-referrer",
      signal: AbortSignal.any([signal, timeout]),
    });
    if (response.ok) return { bytes: await readBounded(response), from: new URL(response.url) };
    const isMissing = [404, 410].includes(response.status);
    throw new ToolError(
      isMissing ? "SOURCE_NOT_FOUND" : "SOURCE_READ_FAILED",
      `${url.host} answered ${response.status}. Check the address, and that it needs no sign-in.`,
    );
  } catch (error) {
    if (error instanceof ToolError) throw error;
    // A browser does not tell a page which of the two it was.
    const cause = timeout.aborted
      ? `took over ${FETCH_SECONDS} s`
      : "is unreachable, or forbids other sites to read it (CORS)";
    throw new ToolError(
      "SOURCE_READ_FAILED",
      `${url.host} ${cause}. Fetch the text yourself, then use open_document without a source and append.`,
    );
  }
}

export async function fetchSource(url: URL, context: ToolContext): Promise<DecodedText> {
  await allowHost(url, context);
  const { bytes, from } = await download(url, context);
  await allowHost(from, context);
  const decoded = decode(bytes);
  if (decoded) return decoded;
  throw new ToolError(
    "SOURCE_READ_FAILED",
    "That file is not UTF-8 or UTF-16 text. Ask the writer to download it and open it.",
  );
}
