// Who wrote a person's message. In a document the writer's own have the author `WRITER`, and others' have a name.
import { randomId } from "../../../base/random-id";
import type { CommentMessage } from "../../../protocol/generated";
import { WRITER } from "../../../state/comments";
import type { Preferences } from "../../../storage/preferences";
import type { MessageNote, Signer } from "./format";

const NAMELESS = "Written elsewhere";

/** Empty until the writer gives one. */
export const signingName = (preferences: Preferences) => preferences.shared("signing-name", "");

export function signerOf(preferences: Preferences): Signer {
  const browser = preferences.shared("signing-id", "");
  browser.value = browser.peek() || randomId("browser");
  return { browser: browser.peek(), name: signingName(preferences).peek() };
}

/** As a note holds it. */
export function signed(message: CommentMessage, own: Signer): Pick<MessageNote, "message" | "by"> {
  const { author, from_writer } = message;
  if (!from_writer) return { message };
  const by = author === WRITER ? own : { browser: "", name: author === NAMELESS ? "" : author };
  return { message: { ...message, author: WRITER }, by };
}

/** As this computer shows it. */
export function attributed({ message, by }: MessageNote, own: Signer): CommentMessage {
  const isOwn = by?.browser === own.browser || (own.name !== "" && by?.name === own.name);
  if (!message.from_writer || isOwn) return message;
  return { ...message, author: by?.name && by.name !== WRITER ? by.name : NAMELESS };
}
