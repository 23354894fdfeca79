import { CALLBACK_CHANNEL } from "./callback-channel";
import { CloudError } from "./errors";

const TIMEOUT_MINUTES = 5;

/** Sends the writer to a provider's consent page, and gives the parameters that it redirects back with. */
export async function authorizeInPopup(
  label: string,
  url: URL,
  signal: AbortSignal,
): Promise<URLSearchParams> {
  const state = crypto.randomUUID();
  url.searchParams.set("state", state);
  if (!open(url, "_blank", "popup,width=560,height=720")) {
    throw new CloudError(
      "other",
      "The browser blocked the window. Allow pop-ups for this site, then try again.",
    );
  }
  // We can't see the writer close the pop-up, so the wait has a time limit and a Cancel button.
  const channel = new BroadcastChannel(CALLBACK_CHANNEL);
  const answer = await new Promise<URLSearchParams>((resolve, reject) => {
    channel.onmessage = ({ data }) => {
      const parameters = new URLSearchParams(data);
      if (parameters.get("state") === state) resolve(parameters);
    };
    signal.addEventListener("abort", () => reject(signal.reason));
    const late = new CloudError("other", `${label} did not answer within ${TIMEOUT_MINUTES} minutes.`);
    setTimeout(() => reject(late), TIMEOUT_MINUTES * 60_000);
  }).finally(() => channel.close());
  const error = answer.get("error");
  if (!error) return answer;
  const cause =
    error === "access_denied" ? "access was not allowed" : (answer.get("error_description") ?? error);
  throw new CloudError("other", `${label} is not connected: ${cause}.`);
}
