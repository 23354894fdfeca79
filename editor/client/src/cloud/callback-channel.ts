/** How the popup reports back. A page with an opener policy, ours or the provider's, cuts `window.opener`. */
export const CALLBACK_CHANNEL = "tablacognita-cloud-callback";
