import type { ReadonlySignal } from "@preact/signals";
import { sleep } from "../../base/sleep";
import { fitToPaper, fitToPaperNow } from "../../preview/export/fit";
import { type EngineModule, renderWhole, renderWholeNow } from "../../preview/export/whole";
import type { Embed } from "../../preview/types";
import { withoutSuggestions } from "../../state/review";
import type { App } from "../app";
import { connectLinks } from "../links/load";
import { mentionSuggestions } from "../review/left-out";
import { includePictures, titleOf } from "./export";
import { reachableFrom } from "./hosts";

const IMAGE_TIMEOUT_MS = 10_000;

/** The preview holds only what is near the screen, so the whole document is rendered apart for printing. */
export function installPrint(app: App, samples: ReadonlySignal<Embed[]>): void {
  const paper = Object.assign(document.createElement("div"), { className: "paper" });
  document.body.append(paper);
  const engine = keepEngineReady(samples);
  const onPaper = () => ({ reachable: reachableFrom(app), theme: "light" as const });
  let tabTitle: string | null = null;
  /** The title of what is being printed, which may no longer be the document in view. */
  let paperTitle: string | null = null;

  function putOnPaper(article: HTMLElement): void {
    for (const details of article.querySelectorAll("details")) details.open = true;
    paper.replaceChildren(article);
  }

  async function printWhenReady(): Promise<void> {
    const session = app.project.shown.peek();
    mentionSuggestions(app.shell, session.state);
    const article = await renderWhole(withoutSuggestions(session.state), onPaper());
    await includePictures(app, session, article);
    await fitToPaper(article);
    putOnPaper(article);
    paperTitle = titleOf(session);
    const images = [...paper.querySelectorAll("img")].map((image) => image.decode());
    await Promise.race([Promise.allSettled(images), sleep(IMAGE_TIMEOUT_MS)]);
    print();
  }

  addEventListener("beforeprint", () => {
    // The browser names the PDF after the title.
    tabTitle ??= document.title;
    paperTitle ??= titleOf(app.project.shown.peek());
    document.title = paperTitle;
    if (paper.firstChild) return;
    const { state } = app.project.shown.peek();
    const [loaded, doc] = [engine(), withoutSuggestions(state)];
    mentionSuggestions(app.shell, state);
    if (!loaded) return paper.replaceChildren(doc.toString());
    const article = renderWholeNow(loaded, doc, onPaper());
    connectLinks(app, article);
    fitToPaperNow(article);
    putOnPaper(article);
  });
  addEventListener("afterprint", () => {
    document.title = tabTitle ?? document.title;
    tabTitle = paperTitle = null;
    paper.replaceChildren();
  });
  app.shell.commands.push({
    title: "Print or save as PDF…",
    keys: "Mod-p",
    menu: "export",
    run: printWhenReady,
  });
}

/** The browser's own Print waits for nothing, so the page loads what it will need in an idle moment. */
function keepEngineReady(samples: ReadonlySignal<Embed[]>): () => EngineModule | undefined {
  let engine: EngineModule | undefined;
  const prepared = new Set<string>();
  const typeOf = ({ kind, source }: Embed) => kind + source.trimStart().split("\n", 1);
  samples.subscribe((all) => {
    const fresh = all.filter((embed) => !prepared.has(typeOf(embed)) && prepared.add(typeOf(embed)));
    if (engine && !fresh.length) return;
    (window.requestIdleCallback ?? setTimeout)(async () => {
      engine = await import("../../preview/engine").catch(() => undefined);
      await engine?.prepare(fresh, "light");
    });
  });
  return () => engine;
}
