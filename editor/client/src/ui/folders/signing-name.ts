import { signingName } from "../../project/folder/notes/signing";
import type { App } from "../app";

export async function askSigningName({ dialogs, preferences }: App): Promise<void> {
  const name = signingName(preferences);
  const answer = await dialogs.prompt({
    title: "Your name in comments",
    label: "Name",
    value: name.peek(),
    action: "Save",
    isOptional: true,
    remark:
      "It is stored in the folder with the comments that you write from now on, for anyone who gets the folder. Without one, they show on other computers as “Written elsewhere”.",
  });
  if (answer !== null) name.value = answer;
}
