// Prints the command by which a host starts the bundle that was unpacked into a folder.
import { readFileSync } from "node:fs";
import { getMcpConfigForManifest } from "@anthropic-ai/mcpb";

const [extensionPath, answers] = process.argv.slice(2);
const config = await getMcpConfigForManifest({
  manifest: JSON.parse(readFileSync(`${extensionPath}/manifest.json`, "utf8")),
  extensionPath,
  userConfig: JSON.parse(answers),
  systemDirs: {},
  pathSeparator: "/",
});
console.log(JSON.stringify(config));
