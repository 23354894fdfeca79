/** Undoes `%20` and the like. Unlike `decodeURIComponent`, it leaves a stray percent sign alone and never throws. */
export function percentDecoded(text: string): string {
  return new URLSearchParams(`=${text.replace(/[&+]/g, encodeURIComponent)}`).get("") ?? "";
}
