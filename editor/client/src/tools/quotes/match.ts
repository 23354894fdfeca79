import type { QuoteOptions } from "../../protocol/generated";
import type { Replacement } from "../../text/difference";
import type { Span } from "../../text/literal";

export interface Quote {
  search: string;
  replace: string;
  options: QuoteOptions;
}

export interface Match extends Span {
  loose: boolean;
  markupSkipped: boolean;
  /** Throws if the agent's change cannot be made here. */
  changes(): Replacement[];
}
