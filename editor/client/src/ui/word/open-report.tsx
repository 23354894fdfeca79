// Lists what a Word file has that its document lacks, for as long as the page is open.
import "./open-report.css";
import { signal } from "@preact/signals";
import type { App } from "../app";

/** By document ID. `name` is the Word file's. */
const reports = signal<Record<string, { name: string; leftOut: string[] }>>({});

export function reportLeftOut(id: string, name: string, leftOut: string[]): void {
  reports.value = { ...reports.peek(), [id]: { name, leftOut } };
}

export function showWordReports({ project, shell }: App): void {
  shell.slots.banner.push(() => {
    const { id } = project.shown.value;
    const report = reports.value[id];
    if (!report?.leftOut.length) return null;
    return (
      <div class="banner word-report" role="status">
        <div>
          <p>
            Not everything in “<bdi>{report.name}</bdi>” could be carried over. The file itself is unchanged.
          </p>
          <ul>
            {report.leftOut.map((each) => (
              <li key={each}>{each}</li>
            ))}
          </ul>
        </div>
        <button type="button" class="button small" onClick={() => reportLeftOut(id, report.name, [])}>
          Got it
        </button>
      </div>
    );
  });
}
