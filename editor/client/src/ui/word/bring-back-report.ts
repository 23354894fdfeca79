// Tells the writer what a returned file has brought.
import { counted } from "../common/words";
import type { Shell } from "../shell";
import type { Landed } from "./bring-back-landing";

const NAMED_AUTHORS = 3;
const listed = (items: string[]) => new Intl.ListFormat("en").format(items);

export const hasNews = ({ changes, comments, resolutions, clashes, missed }: Landed) =>
  changes + comments + resolutions + clashes + missed > 0;

/** `nothing` is what to say if it brought nothing. */
export function report(shell: Shell, name: string, all: Landed[], nothing: string): void {
  const total = (key: Exclude<keyof Landed, "authors" | "isWithheld">) =>
    all.reduce((sum, each) => sum + each[key], 0);
  const documents = all.filter(hasNews).length;
  const authors = [...new Set(all.flatMap(({ authors }) => authors))].filter((author) => author !== name);
  const by = authors.length > NAMED_AUTHORS ? counted(authors.length, "author") : listed(authors);
  const brought = [
    total("changes") ? `${counted(total("changes"), "change")}${by && ` by ${by}`}` : [],
    total("comments") ? counted(total("comments"), "comment") : [],
    total("resolutions") ? counted(total("resolutions"), "resolved thread") : [],
  ].flat();
  const inComments = (count: number, why: string) =>
    count
      ? `${counted(count, "edit")} ${why}, and ${count === 1 ? "is a comment" : "are comments"} instead.`
      : [];
  const sentences = [
    brought.length
      ? `“${name}” brought ${listed(brought)}${documents > 1 ? `, in ${documents} documents` : ""}.`
      : [],
    inComments(total("clashes"), "met words that have changed since the export"),
    inComments(total("missed"), "could not be made safely"),
  ].flat();
  const isForComments = total("clashes") + total("missed") > 0 || !total("changes");
  const show = () => {
    shell.openPanel.value = isForComments ? "comments" : "changes";
  };
  if (documents)
    shell.notify(sentences.join(" "), "info", {
      label: isForComments ? "Show comments" : "Show changes",
      run: show,
    });
  else shell.notify(nothing);
}
