import { sleep } from "../base/sleep";
import { CloudError } from "./errors";

export interface Tokens {
  /** Returns an access token, renewing it if it has expired or is the one that the provider just `refused`. */
  access(refused?: string): Promise<string>;
}

export interface Options extends RequestInit {
  headers?: Record<string, string>;
  query?: Record<string, string | undefined>;
  /** Sends no token, for a download address that is already signed. */
  anonymous?: boolean;
}

const ATTEMPTS = 5;
const FIRST_PAUSE_MS = 500;
const LONGEST_PAUSE_MS = 30_000;
const TIMEOUT_MS = 120_000;

/** A fetch whose failure is a message for the writer. */
export async function fetchFrom(label: string, url: URL | string, init: RequestInit): Promise<Response> {
  try {
    const response = await fetch(url, {
      cache: "no-store",
      signal: AbortSignal.timeout(TIMEOUT_MS),
      ...init,
    });
    return new Response(response.status === 204 ? null : await response.blob(), response);
  } catch {
    throw new CloudError("other", `${label} could not be reached. Your text is still in this browser.`);
  }
}

// One status stands for many causes, so the codes in the body decide: Box's 409 is a taken name, a full
// account or a busy folder, and Drive's 403 is throttling, a full account or a lack of rights.
const BUSY = /rateLimitExceeded|operation_blocked_temporary|name_temporarily_reserved/i;
const FULL = /storageQuotaExceeded|quotaLimitReached|insufficient_space|storage_limit_exceeded/;
const TAKEN_OR_CHANGED = /nameAlreadyExists|resourceModified|item_name_in_use/;

/** Box answers 202 while a file is not ready. */
function asksToWait(status: number, body: string): boolean {
  return [202, 429, 503].includes(status) || BUSY.test(body);
}

function failure(label: string, status: number, body: string): CloudError {
  // Dropbox answers 409 to every failure, and names it in the body.
  const summary = body.match(/"error_summary":\s*"([^"]*)/)?.[1];
  if (status === 401) return new CloudError("not-connected", `${label} asks you to connect again.`);
  if (status === 404 || summary?.includes("not_found"))
    return new CloudError("gone", `That is no longer in ${label}.`);
  if (status === 507 || FULL.test(body))
    return new CloudError("full", `${label} is full. Free some space there, or save somewhere else.`);
  if (status === 412 || summary?.includes("conflict") || TAKEN_OR_CHANGED.test(body)) {
    return new CloudError("conflict", `The file is changing in ${label}. Save again in a moment.`);
  }
  if (asksToWait(status, body)) return new CloudError("other", `${label} is busy. Try again in a minute.`);
  const cause = summary ?? body.match(/"message":\s*"([^"]*)/)?.[1] ?? `status ${status}`;
  return new CloudError("other", `${label} refused: ${cause}`);
}

/** Requests to one provider: authorised, renewed when the token is refused, and repeated when throttled. */
export class Http {
  constructor(
    private readonly label: string,
    private readonly tokens: Tokens,
  ) {}

  async json<Body>(address: string, options?: Options): Promise<Body> {
    return (await this.send(address, options)).json();
  }

  async send(address: string, { query = {}, anonymous, ...init }: Options = {}): Promise<Response> {
    const url = new URL(address);
    for (const [name, value] of Object.entries(query)) if (value) url.searchParams.set(name, value);
    let refused: string | undefined;
    for (let attempt = 1; ; attempt++) {
      const token = await this.tokens.access(refused);
      const headers = anonymous ? init.headers : { ...init.headers, Authorization: `Bearer ${token}` };
      const response = await fetchFrom(this.label, url, { ...init, headers });
      const { ok, status } = response;
      if (ok && status !== 202) return response;
      const body = await response.text();
      const pause = Number(response.headers.get("Retry-After")) * 1000 || FIRST_PAUSE_MS * 2 ** (attempt - 1);
      if (status === 401 && !refused) refused = token;
      else if (asksToWait(status, body) && attempt < ATTEMPTS && pause <= LONGEST_PAUSE_MS)
        await sleep(pause);
      else throw failure(this.label, status, body);
    }
  }
}
