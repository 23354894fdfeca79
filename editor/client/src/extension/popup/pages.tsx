import { Ban, Trash2 } from "lucide-preact";
import type { Row } from "../../library/browse";
import { siteOf } from "../../library/urls";
import { IconButton } from "../../ui/common/icon-button";
import { Time } from "../../ui/common/time";
import { RowDetails } from "../../ui/library/row-details";
import { SearchBar } from "../../ui/library/search-bar";
import { ask, browser, type Overview } from "./state";

function PageRow({ row, excludedSites }: { row: Row; excludedSites: string[] }) {
  const site = siteOf(row.url) as string;
  const exclude = () => ask("change", { excludedSites: [...excludedSites, site] });
  return (
    <li class="list-row" aria-label={row.title}>
      <a class="list-main" href={row.originalUrl} target="_blank" rel="noreferrer" title={row.url}>
        <span class="list-title">{row.title}</span>
        <span class="list-detail">
          {site} · {row.visible === "open" ? "open now" : <Time at={row.lastActiveAt} />}
        </span>
      </a>
      <RowDetails
        browser={browser}
        row={{ ...row, autoTags: [] }}
        ownTags={row.humanTags}
        setTags={(tags) => ask("tag", row.id, tags)}
      >
        <IconButton Icon={Ban} size={14} label={`Forget ${site} and never record it`} onClick={exclude} />
        <IconButton Icon={Trash2} size={14} label="Forget this page" onClick={() => ask("forget", row.id)} />
      </RowDetails>
    </li>
  );
}

export function Pages({ overview: { rows, excludedSites } }: { overview: Overview }) {
  return (
    <main>
      <SearchBar browser={browser} noun="page" />
      <ul class="list">
        {rows.map((row) => (
          <PageRow key={row.id} row={row} excludedSites={excludedSites} />
        ))}
      </ul>
      {!rows.length && !browser.isFiltering && <p class="empty">Pages that you visit will be listed here.</p>}
    </main>
  );
}
