import type { DocumentSession } from "../../project/session";
import type { App } from "../app";
import { insertLater } from "../common/insert-later";

export const isPicture = ({ type }: { type: string }) => type.startsWith("image/");

/** Stores pictures, and links them at `position` or else in place of the selection. */
export function addPictures(app: App, files: File[], position?: number): void {
  const store = async (session: DocumentSession) =>
    (await import("./on-demand")).storePictures(app.project, app.shell, session, files);
  insertLater(app, "The picture", store, position);
}
