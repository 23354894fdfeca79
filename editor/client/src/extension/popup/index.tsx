import { render } from "preact";
import type { ConnectionStatus } from "../../connection/socket";
import { ConnectForm } from "./connect";
import { Options } from "./options";
import { Pages } from "./pages";
import { browser, problem } from "./state";
import "./popup.css";

const STATUS: Record<ConnectionStatus, string> = {
  connecting: "Connecting…",
  online: "Connected",
  offline: "No answer, retrying",
  "signed-out": "Not connected",
  replaced: "Not connected",
};

function Popup() {
  const overview = browser.listing.value;
  const failure = problem.value ?? browser.failure.value;
  const status = overview?.status ?? "signed-out";
  return (
    <>
      <header>
        <h1>TablaCognita</h1>
        <span role="status" data-status={status} title={overview?.address}>
          <span class="dot" /> {STATUS[status]}
        </span>
      </header>
      {failure && (
        <p class="problem" role="alert">
          {failure}
        </p>
      )}
      {overview && (
        <>
          {["signed-out", "replaced"].includes(status) && <ConnectForm overview={overview} />}
          <Pages overview={overview} />
          <Options overview={overview} />
        </>
      )}
    </>
  );
}

chrome.runtime.onMessage.addListener((message) => {
  if (message === "changed") void browser.refresh();
});
void browser.refresh();
render(<Popup />, document.body);
