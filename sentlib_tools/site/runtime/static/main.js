// The script of every page. Without it, a page shows its stored outputs.
import { startLabs } from "./labs.js";
import { SITE_ROOT } from "./python.js";

/** Registration comes after the labs, so that it neither delays them nor downloads an archive a second time. */
async function enableOfflineUse() {
  if (!navigator.serviceWorker) return; // over plain HTTP
  // A browser may refuse, as in a private window, and a repeated registration fails offline.
  await navigator.serviceWorker.register(new URL("service-worker.js", SITE_ROOT)).catch(console.warn);
  const { active } = await navigator.serviceWorker.ready;
  active.postMessage(location.href); // on a first visit, the page was loaded without it
}

startLabs().then(enableOfflineUse);
import("../practice/main.js");
