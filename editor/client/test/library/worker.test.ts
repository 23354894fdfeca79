import { expect, test, vi } from "vitest";
import { sleep } from "../../src/base/sleep";
import { connect } from "../../src/library/documents/client";
import { Library } from "../../src/library/library";
import { tabWith } from "../support/tab";

// Node has no Web Workers.
vi.mock("../../src/library/documents/client", () => ({ connect: vi.fn() }));

test("a worker that fails to start while typing is being stored says why, and is started again", async () => {
  const tab = await tabWith("Text");
  const library = Library.of(tab.services);
  vi.spyOn(tab.project, "stored").mockImplementation(() => sleep(50));
  vi.mocked(connect).mockRejectedValueOnce(new Error("It could not be loaded.")).mockResolvedValue("worker");
  await expect(library.connected()).rejects.toThrow("It could not be loaded.");
  expect(await library.connected()).toBe("worker");
});
