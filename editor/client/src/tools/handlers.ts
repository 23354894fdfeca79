import type { Handlers } from "./context";
import { quoteHandlers } from "./quotes";
import { sectionHandlers } from "./sections";

export const handlers = { ...sectionHandlers, ...quoteHandlers } as Handlers;
