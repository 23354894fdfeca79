import { commentHandlers } from "./comments";
import type { Handlers } from "./context";
import { documentHandlers } from "./documents";
import { eventHandlers } from "./events";
import { quoteHandlers } from "./quotes";
import { sectionHandlers } from "./sections";

export const handlers = {
  ...sectionHandlers,
  ...quoteHandlers,
  ...documentHandlers,
  ...eventHandlers,
  ...commentHandlers,
} as Handlers;
