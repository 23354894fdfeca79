import { keyLabel } from "../common/keys";
import type { Command } from "../shell";

const TOPICS: Array<[title: string, covers: (command: Command) => boolean]> = [
  ["Files", ({ menu }) => menu === "file" || menu === "export"],
  ["Writing", ({ menu, group }) => menu === "edit" || menu === "format" || group === "find"],
  ["Agents", ({ menu }) => menu === "agents" || menu === "selection"],
  ["Getting around", () => true],
];

const SYNTAX = [
  ["Heading", "# Title, ## Part"],
  ["Emphasis", "*italic*, **bold**"],
  ["Link", "[words](address)"],
  ["Picture", "![description](address)"],
  ["List", "- item, 1. item, - [ ] task"],
  ["Quote", "> words"],
  ["Code", "`inline`, ``` for a block"],
  ["Table", "| a | b | over |---|---|"],
  ["Footnote", "[^1], then [^1]: note"],
  ["Maths", "$x^2$, $$ for a block"],
];

export function Sheet({ commands }: { commands: Command[] }) {
  const topicOf = (command: Command) => TOPICS.find(([, covers]) => covers(command))?.[0];
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls
    <section class="help" aria-label="Shortcuts and Markdown" tabIndex={0}>
      <div>
        {TOPICS.map(([topic]) => (
          <div key={topic}>
            <h3>{topic}</h3>
            <dl>
              {commands
                .filter((command) => command.keys && topicOf(command) === topic)
                .map(({ title, keys = "" }) => (
                  <div key={title}>
                    <dt>{title.replace("…", "")}</dt>
                    <dd>
                      <kbd>{keyLabel(keys)}</kbd>
                    </dd>
                  </div>
                ))}
            </dl>
          </div>
        ))}
        <div>
          <h3>Markdown</h3>
          <dl>
            {SYNTAX.map(([name, example]) => (
              <div key={name}>
                <dt>{name}</dt>
                <dd>
                  <code>{example}</code>
                </dd>
              </div>
            ))}
          </dl>
          <p class="muted">
            Tab and Shift+Tab nest a list item, move between a table’s cells, or indent fenced code. Press
            Escape first to leave the text instead.
          </p>
        </div>
      </div>
    </section>
  );
}
