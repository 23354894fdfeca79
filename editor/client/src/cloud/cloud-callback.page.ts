import { CALLBACK_CHANNEL } from "./callback-channel";

new BroadcastChannel(CALLBACK_CHANNEL).postMessage(`${location.search.slice(1)}&${location.hash.slice(1)}`);
history.replaceState(null, "", location.pathname);
close();
