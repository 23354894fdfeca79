import type { Signal } from "@preact/signals-core";
import { digestOf } from "../base/digest";
import { sleep } from "../base/sleep";
import { csrfHeader } from "../protocol/csrf";
import type { Provider, ProviderConfig } from "./adapter";
import { CloudError } from "./errors";
import type { Grant } from "./grants";
import { fetchFrom, type Tokens } from "./http";
import { authorizeInPopup } from "./popup";

const EXPIRY_MARGIN_MS = 30_000;
/** Time for a token that one tab has stored to show in another, which may be in another process. */
const STORAGE_LAG_MS = 500;
/** Microsoft gives the last two when a policy wants a second factor, or consent anew. */
const NEEDS_SIGN_IN = ["invalid_grant", "interaction_required", "consent_required"];

const redirectUri = () => `${location.origin}/cloud/callback/`;

async function challengeOf(verifier: string): Promise<string> {
  return (await digestOf(new TextEncoder().encode(verifier)))
    .replaceAll("+", "-")
    .replaceAll("/", "_")
    .replaceAll("=", "");
}

function grantOf(answer: Record<string, string>, earlierRefresh?: string): Grant {
  return {
    access: answer.access_token ?? "",
    refresh: answer.refresh_token ?? earlierRefresh ?? null,
    expiresAt: Date.now() + Number(answer.expires_in) * 1000,
  };
}

/** The writer's authorisation of one provider. */
export class OAuth implements Tokens {
  constructor(
    private readonly provider: Provider,
    private readonly config: ProviderConfig,
    readonly grant: Signal<Grant | null>,
  ) {}

  /**
   * Opens the consent pop-up, so it must be called from a click. Returns the parameters that the provider sent back.
   */
  async connect(signal: AbortSignal, extra: Record<string, string> = {}): Promise<URLSearchParams> {
    const { flow, label, authorizeParameters } = this.provider;
    const code_verifier = crypto.randomUUID() + crypto.randomUUID();
    const url = new URL(this.config.authorize);
    url.search = new URLSearchParams({
      client_id: this.config.clientId,
      redirect_uri: redirectUri(),
      response_type: flow === "token" ? "token" : "code",
      ...(flow === "code-with-pkce" && {
        code_challenge: await challengeOf(code_verifier),
        code_challenge_method: "S256",
      }),
      ...authorizeParameters,
      ...extra,
    }).toString();
    const answer = await authorizeInPopup(label, url, signal);
    const code = answer.get("code") ?? "";
    this.grant.value =
      flow === "token"
        ? grantOf(Object.fromEntries(answer))
        : await this.exchange({
            grant_type: "authorization_code",
            code,
            code_verifier,
            redirect_uri: redirectUri(),
          });
    return answer;
  }

  async access(refused?: string): Promise<string> {
    // Box's refresh tokens work once, so only one tab at a time may renew.
    const renew = () => this.usable(refused) ?? this.renew(refused);
    return this.usable(refused) ?? navigator.locks.request(`cloud-${this.config.clientId}`, renew);
  }

  private usable(refused?: string): string | undefined {
    const grant = this.grant.peek();
    if (grant && grant.access !== refused && grant.expiresAt - EXPIRY_MARGIN_MS > Date.now())
      return grant.access;
  }

  private async renew(refused?: string): Promise<string> {
    const refresh_token = this.grant.peek()?.refresh;
    const renewed = refresh_token && (await this.exchange({ grant_type: "refresh_token", refresh_token }));
    if (renewed && this.grant.peek()) this.grant.value = renewed;
    else if (refresh_token) await sleep(STORAGE_LAG_MS);
    const token = this.usable(refused);
    if (token) return token;
    this.grant.value = null;
    throw new CloudError("not-connected", `${this.provider.label} asks you to connect again.`);
  }

  /** Null when a refresh token is no longer good. */
  private async exchange(form: Record<string, string>): Promise<Grant | null> {
    const { token, clientId } = this.config;
    const response = await fetchFrom(this.provider.label, token, {
      method: "POST",
      headers: token.startsWith("/") ? csrfHeader() : {},
      body: new URLSearchParams({ ...form, client_id: clientId }),
    });
    const answer = await response.json().catch(() => ({}));
    if (response.ok) return grantOf(answer, form.refresh_token);
    if (form.refresh_token && NEEDS_SIGN_IN.includes(answer.error)) return null;
    const cause = answer.error_description ?? answer.error ?? `status ${response.status}`;
    throw new CloudError("other", `${this.provider.label} could not be connected: ${cause}`);
  }
}
