import MarkdownIt from "markdown-it";
import cjkFriendly from "markdown-it-cjk-friendly";
import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { sanitise } from "../../preview/sanitise";
import type { CommentMessage } from "../../protocol/generated";
import { WRITER } from "../../state/comments";
import { agentColour } from "../../view/agent-colour";
import type { App } from "../app";
import { reachableFrom } from "../preview/hosts";

// People talk about tags, comments and footnotes here, so those show as typed, where a document would hide them.
const markdown = new MarkdownIt({ breaks: true, linkify: true }).use(cjkFriendly).disable("reference");
markdown.linkify.set({ fuzzyLink: false });
// A link, so that reading a message reaches no other host.
markdown.renderer.rules.image = (tokens, index) => {
  const { escapeHtml } = markdown.utils;
  const address = String(tokens[index]?.attrGet("src"));
  return `<a href="${escapeHtml(address)}">${escapeHtml(tokens[index]?.content || "Image")}</a>`;
};

/** A message keeps only its author's name, so an agent that has left has no colour of its own. */
function colourOf({ connection }: App, author: string): string {
  const agent = connection.agents.value.find(({ name }) => name === author);
  return agent ? agentColour(agent.id) : "var(--accent)";
}

export function Message({ app, message }: { app: App; message: CommentMessage }): VNode {
  const { author, from_writer, text, timestamp } = message;
  const body = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const rendered = { from: 0, to: text.length, html: markdown.render(text), embeds: [] };
    const reachable = { ...reachableFrom(app), allowed: [] };
    body.current?.replaceChildren(sanitise(rendered, { reachable, theme: "light" }));
    // A message has no headings to go to.
    for (const link of body.current?.querySelectorAll("a[href^='#']") ?? []) link.removeAttribute("href");
  }, [text]);
  return (
    <div class="thread-message" title={new Date(timestamp).toLocaleString()}>
      <strong style={{ color: from_writer ? undefined : colourOf(app, author) }}>
        <bdi>{from_writer && author === WRITER ? "You" : author}</bdi>
      </strong>{" "}
      <div ref={body} dir="auto" />
    </div>
  );
}
