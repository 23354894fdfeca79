import { X } from "lucide-preact";
import { useState } from "preact/hooks";
import { SimilaritySwitch, Switch } from "../../ui/library/switches";
import { ask, type Overview } from "./state";

function ExcludedSites({ sites }: { sites: string[] }) {
  const allow = (site: string) => ask("change", { excludedSites: sites.filter((each) => each !== site) });
  return (
    <div class="tags">
      <span class="muted">Never recorded:</span>
      {sites.map((site) => (
        <button
          key={site}
          type="button"
          class="tag"
          aria-label={`Record ${site} again`}
          onClick={() => allow(site)}
        >
          {site} <X size={11} />
        </button>
      ))}
    </div>
  );
}

function Erase() {
  const [asking, setAsking] = useState(false);
  if (!asking) {
    return (
      <button type="button" class="button small quiet danger" onClick={() => setAsking(true)}>
        Erase all…
      </button>
    );
  }
  return (
    <>
      <button
        type="button"
        class="button small primary danger"
        onClick={() => ask("erase").then(() => setAsking(false))}
      >
        Erase pages and tags
      </button>
      {/* Last, so that the second half of a double click lands here. */}
      <button type="button" class="button small" onClick={() => setAsking(false)}>
        Keep
      </button>
    </>
  );
}

export function Options({ overview }: { overview: Overview }) {
  const { connected, paused, similarity, progress, excludedSites } = overview;
  return (
    <footer class="library-switches">
      <Switch
        label="Record pages"
        detail={paused ? "Paused" : "Address, title and time. Never in private windows."}
        on={!paused}
        set={(on) => ask("change", { paused: !on })}
      />
      {connected && (
        <SimilaritySwitch
          noun="page"
          on={similarity}
          progress={progress}
          set={(on) => ask("change", { similarity: on })}
        />
      )}
      {excludedSites.length > 0 && <ExcludedSites sites={excludedSites} />}
      <div class="actions">
        {connected && (
          <button
            type="button"
            class="button small quiet leave"
            onClick={() => ask("change", { connected: false, key: null })}
          >
            Disconnect
          </button>
        )}
        <Erase />
      </div>
    </footer>
  );
}
