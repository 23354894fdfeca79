import { Search } from "lucide-preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { counted } from "../common/words";
import type { Browser } from "./browser";

const FIRST_TAGS = 6;
const MOST_TAGS = 100;

function TagFilter({ browser }: { browser: Browser }) {
  const [expanded, setExpanded] = useState(false);
  const chosen = browser.browsing.value.tag;
  const all = browser.listing.value?.tags ?? [];
  const tags = all.filter(({ tag }, index) => index < (expanded ? MOST_TAGS : FIRST_TAGS) || tag === chosen);
  if (!all.length) return null;
  return (
    <fieldset class="tags" aria-label="Filter by tag">
      {tags.map(({ tag, count }) => (
        <button
          key={tag}
          type="button"
          class="tag"
          aria-pressed={tag === chosen}
          onClick={() => browser.narrow({ tag: tag === chosen ? null : tag })}
        >
          <bdi>{tag}</bdi> <small>{count}</small>
        </button>
      ))}
      {all.length > FIRST_TAGS && (
        <button type="button" class="link" onClick={() => setExpanded(!expanded)}>
          {expanded ? "Fewer" : "More"}
        </button>
      )}
    </fieldset>
  );
}

function Summary({ browser, noun }: { browser: Browser; noun: string }) {
  const { total = 0, rows = [] } = browser.listing.value ?? {};
  const count =
    rows.length < total ? `First ${rows.length} of ${counted(total, noun)}` : counted(total, noun);
  return (
    <p class="library-summary">
      <span role="status">
        {browser.browsing.value.similarTo ? `Similar to ${browser.likeTitle}` : count}
      </span>
      <button type="button" class="link" onClick={() => browser.showAll()}>
        Show all
      </button>
    </p>
  );
}

export function SearchBar({ browser, noun }: { browser: Browser; noun: string }) {
  const bar = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    bar.current?.parentElement?.scrollTo(0, 0);
  }, [browser.browsing.value]);
  return (
    <search class="library-search" ref={bar}>
      <label>
        <Search size={14} />
        <input
          class="field"
          type="search"
          aria-label={`Search ${noun}s`}
          placeholder={`Search ${noun}s`}
          value={browser.browsing.value.query}
          onInput={(event) => browser.narrow({ query: event.currentTarget.value })}
        />
      </label>
      <TagFilter browser={browser} />
      {browser.isFiltering && <Summary browser={browser} noun={noun} />}
    </search>
  );
}
