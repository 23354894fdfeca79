import "./theme.css";
import "./common/common.css";
import "./frame/frame.css";
import { render } from "preact";
import * as account from "./account";
import type { App } from "./app";
import * as assistant from "./assistant";
import * as cloud from "./cloud";
import * as comments from "./comments";
import * as editing from "./editing";
import * as files from "./files";
import * as folders from "./folders";
import * as notes from "./folders/notes";
import * as onDisk from "./folders/on-disk";
import * as openingFolders from "./folders/opening";
import * as format from "./format";
import * as focus from "./frame/focus";
import { Frame } from "./frame/frame";
import * as help from "./frame/help";
import * as layout from "./frame/layout";
import * as shortcuts from "./frame/shortcuts";
import * as theme from "./frame/theme";
import * as library from "./library";
import * as links from "./links";
import * as page from "./page";
import * as panels from "./panels";
import * as paste from "./paste";
import * as preview from "./preview";
import * as review from "./review";
import * as servedFolder from "./served-folder";
import * as status from "./status";
import * as styleNotes from "./style-notes";
import * as word from "./word";
import * as writing from "./writing";

/** In the order of their commands, panels and slots on the page. */
const FEATURES = [
  shortcuts,
  files,
  openingFolders,
  onDisk,
  notes,
  editing,
  format,
  layout,
  page,
  folders,
  panels,
  theme,
  writing,
  status,
  focus,
  help,
  review,
  comments,
  assistant,
  styleNotes,
  preview,
  word,
  links,
  paste,
  library,
  cloud,
  servedFolder,
  account,
];

/** A font that loads only once text needs it makes that text flash, and has it laid out twice. */
const TEXT_FONTS = [
  "1em Literata Variable",
  "italic 1em Literata Variable",
  "italic 1em JetBrains Mono Variable",
];

/** Runs before the first document opens. */
export function installFeatures(app: App): void {
  const { commands, panels } = app.shell;
  for (const feature of FEATURES) feature.install(app);
  const afterLayouts = commands.findIndex(({ group }) => group === "theme");
  commands.splice(afterLayouts, 0, ...panels.map((panel) => focus.panelCommand(app, panel)));
}

/** Runs once the first document is open. */
export function draw(app: App, root: HTMLElement): void {
  render(<Frame app={app} />, root);
  app.view.focus();
  for (const font of TEXT_FONTS) document.fonts.load(font).catch(() => {});
}
