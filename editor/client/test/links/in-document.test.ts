import { expect, test, vi } from "vitest";
import { headingAnchors, positionOf } from "../../src/links/anchors";
import { choicesFor, openLinkIn } from "../../src/links/choices";
import { pathToCreate } from "../../src/links/resolve";
import { LinkScope } from "../../src/links/scope";
import { storePicture } from "../../src/links/store-picture";
import { ShownPictures } from "../../src/preview/local/shown-pictures";
import { loosePictures } from "../../src/project/loose-pictures";
import { addPictures } from "../../src/ui/links/add-pictures";
import { tabWithFolder } from "../support/folder";
import { TestTab } from "../support/tab";

// The rest of that bundle needs a page.
vi.mock("../../src/ui/links/on-demand", () => import("../../src/ui/links/pictures"));

const png = (name, content = "dots") => new File([content], name, { type: "image/png" });
const scopeOf = (tab) => new LinkScope(tab.project, tab.session);

const HEADED = "---\na: b\n---\n# One\n## Q: *why*?\n# One\n# Own {#mine}\n\nRule. ^rule-1\n\n<a id='x'></a>";

test.each([
  ["one", false, "# One\n##"],
  ["one-1", false, "# One\n# Own"],
  ["q-why", false, "## Q"],
  ["Q why", true, "## Q"],
  ["mine", false, "# Own"],
  ["^rule-1", true, "Rule."],
  ["x", false, "<a id"],
])("#%s leads to its place", (fragment, isWiki, place) => {
  expect(positionOf({ path: "", fragment, isWiki }, HEADED)).toBe(HEADED.indexOf(place));
});

test.each([
  ["New", true, "a/New.md"],
  ["b/v1.2 notes", true, "b/v1.2 notes.md"],
  ["b/new.md", false, "a/b/new.md"],
  ["cat.png", true, null],
  ["../../out.md", false, null],
])("a broken link to %s would create the right file", (path, isWiki, created) => {
  expect(pathToCreate({ path, fragment: "", isWiki }, "a/one.md")).toBe(created);
});

test.each([
  ["See [[twi", ["a/Twin", "Twin", "Between twins"]],
  ["See [x](betw", ["../b/Between%20twins.md"]],
  ["See [x](<betw", ["../b/Between twins.md"]],
  ["![](", ["cat.png"]],
  ["[x](./tw", ["./Twin.md", "../Twin.md", "../b/Between%20twins.md"]],
  ["[[Twin#wh", ["Q: why?"]],
  ["[x](../Twin.md#one", ["one", "one-1"]],
])("%j is completed", async (typed, inserts) => {
  const files = {
    "a/one.md": "",
    "a/Twin.md": "",
    "a/cat.png": "",
    "Twin.md": HEADED,
    "b/Between twins.md": "",
  };
  const choices = await choicesFor(openLinkIn(typed), scopeOf(await tabWithFolder(files)));
  expect(choices.map(({ insert }) => insert)).toEqual(inserts);
});

test.each(["[[done]] ", "[x](https://exa", "[x](a.md) b", "if [[ -f"])("%j is no open link", (typed) => {
  expect(openLinkIn(typed)).toBeNull();
});

test("a picture is stored beside its document, once, and over no other file", async () => {
  const tab = await tabWithFolder({ "a/My tale.md": "", "a/Cat.png": "other" });
  const links = [];
  for (const file of [png("cat.png"), png("cat.png"), png("image.png"), png("image.png", "new")])
    links.push(await storePicture(scopeOf(tab), file));
  expect(links).toEqual([
    "![cat](cat-2.png)",
    "![cat](cat-2.png)",
    "![](My-tale-1.png)",
    "![](My-tale-2.png)",
  ]);
  expect(["a/Cat.png", "a/cat-2.png", "a/My-tale-2.png"].map(tab.disk.text)).toEqual([
    "other",
    "dots",
    "new",
  ]);
});

function paste(tab, file) {
  const notify = vi.fn();
  const done = new Promise((resolve) => {
    const shell = { notify, attempt: (action) => action().then(resolve) };
    addPictures({ project: tab.project, shell, view: { dom: new EventTarget() } }, [file]);
  });
  return done.then(() => notify.mock.calls.map(([text]) => text));
}

test("pictures land where they were pasted, though the writer types on and switches", async () => {
  const tab = await tabWithFolder({ "one.md": "", "two.md": "Two" });
  let finish = () => {};
  const slowDisk = new Promise((resolve) => {
    finish = resolve;
  });
  const write = tab.disk.write.bind(tab.disk);
  tab.disk.write = async (path, ...rest) => {
    if (path.endsWith(".png")) await slowDisk;
    return write(path, ...rest);
  };
  tab.type("Here: ");
  const pastes = Promise.all([paste(tab, png("a.png")), paste(tab, png("b.png"))]);
  tab.type(" after");
  tab.type("Before. ", 0);
  await tab.folder.open("two.md");
  finish();
  expect((await pastes)[0]).toEqual(["The picture was added to “one.md”."]);
  await vi.waitFor(() => expect(tab.disk.text("one.md")).toBe("Before. Here: ![a](a.png)![b](b.png) after"));
  expect(tab.text).toBe("Two");
});

test("a picture that can't be stored leaves the selection, and says why", async () => {
  const tab = await tabWithFolder({ "one.md": "Keep" });
  tab.session.dispatch({ selection: { anchor: 0, head: 4 } });
  tab.disk.failure = "The disk is full.";
  expect(await paste(tab, png("a.png"))).toEqual(["The picture was not added. The disk is full."]);
  expect(tab.text).toBe("Keep");
});

test("a loose document's pictures outlast a rename, and go with the last document that shows them", async () => {
  const tab = await new TestTab().start();
  const { project } = tab;
  const first = tab.session.id;
  await paste(tab, png("own.png"));
  await paste(tab, png("shared.png"));
  const [own, shared] = await loosePictures(project.documents);
  await project.rename(first, "Renamed.md");
  const second = await project.create({ text: `![](${shared})` });
  await project.remove((await project.create({ text: "Another" })).id);
  expect(await loosePictures(project.documents)).toEqual([own, shared]);
  await project.remove(first);
  expect(await loosePictures(project.documents)).toEqual([shared]);
  await project.remove(second.id);
  expect(await loosePictures(project.documents)).toEqual([]);
});

test("only listed pictures are read, and their memory is given back", async () => {
  const big = new Uint8Array(20_000_000);
  const tab = await tabWithFolder({ "one.md": "", "a.png": big, "b.png": big, ".hidden/c.png": "" });
  const scope = scopeOf(tab);
  await scope.ready;
  const paths = ["a.png", "../a.png", ".hidden/c.png", "one.md"];
  expect(paths.map((path) => scope.picturePath({ path, isWiki: false }))).toEqual([
    "a.png",
    null,
    null,
    null,
  ]);

  const revoke = vi.spyOn(URL, "revokeObjectURL");
  const pictures = new ShownPictures(scope, () => {});
  const [a, b] = await vi.waitFor(
    () => [pictures.at("a.png"), pictures.at("b.png")].map(({ address }) => address),
    10_000,
  );
  pictures.trim(new Set([a]));
  expect(revoke.mock.calls).toEqual([[b]]);
  pictures.close();
  expect(revoke.mock.calls).toEqual([[b], [a]]);
});

test.each([
  ["Colours {red, #fff}", "colours-red-fff"],
  ["Harbour {#old-port .wide}", "old-port"],
  ["Harbour \\{#port}", "harbour-port"],
])("the heading %s has the ID that the preview gives it", (heading, id) => {
  expect(headingAnchors(`## ${heading}\n`)).toMatchObject([{ id }]);
});
