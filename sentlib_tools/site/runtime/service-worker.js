// Offline use. The build puts BUILD and PATHS above this line.
//
// Each build has its own cache, and a page is stored only in the cache of the build that it names. A new service worker
// waits until the site's tabs have closed, so an open page keeps its scripts. Online, a page is always the newest.
const SCOPE = registration.scope;
const resolvePath = path => new URL(path, SCOPE).href;
const getCacheName = name => `sentlib ${SCOPE} ${name}`;
const BUILD_CACHE = getCacheName(BUILD);
const ARCHIVE_CACHE = getCacheName("archives"); // interpreter.js fills and reads it
const ARCHIVE_URLS = PATHS.filter(path => path.startsWith("archives/")).map(resolvePath);
const PAGE_URLS = PATHS.filter(path => path.endsWith(".html")).map(resolvePath);
const ASSET_URLS = PATHS.filter(path => /\.(js|css)$/.test(path)).map(resolvePath);
const NETWORK_TIMEOUT_MS = 3000;

addEventListener("install", event => event.waitUntil(install()));
addEventListener("activate", event => event.waitUntil(activate()));
addEventListener("message", event => event.waitUntil(storeMissingPages([getCacheKey(event.data)])));
addEventListener("fetch", event => {
  const { request } = event, key = getCacheKey(request.url);
  if (request.method !== "GET") return;
  if (PAGE_URLS.includes(key)) event.respondWith(respondWithPage(event, key));
  else if (ASSET_URLS.includes(key)) event.respondWith(respondWithAsset(event, key));
});

/** Some hosts redirect NAME.html to NAME. */
function getCacheKey(url) {
  return url.replace(/[?#].*/, "").replace(/\/$/, "/index").replace(/\/[^/.]+$/, "$&.html");
}

async function listUrls(cacheName) {
  return (await (await caches.open(cacheName)).keys()).map(request => request.url);
}

async function listBuildCaches() {
  return (await caches.keys()).filter(name => name.startsWith(getCacheName("build-")));
}

/** Store this build's scripts, and its version of all that the reader had offline. */
async function install() {
  await (await caches.open(BUILD_CACHE)).addAll(ASSET_URLS.map(url => new Request(url, { cache: "no-cache" })));
  const earlierUrls = (await Promise.all((await listBuildCaches()).map(listUrls))).flat();
  await storeMissingPages([resolvePath("index.html"), ...earlierUrls]);
  const storedArchives = await listUrls(ARCHIVE_CACHE);
  if (storedArchives.length) await (await caches.open(ARCHIVE_CACHE)).addAll(ARCHIVE_URLS.filter(url => !storedArchives.includes(url)));
}

async function activate() {
  await clients.claim();
  if (registration.installing) return; // a newer build is filling its cache
  for (const name of await listBuildCaches()) if (name !== BUILD_CACHE) await caches.delete(name);
  const archiveCache = await caches.open(ARCHIVE_CACHE);
  for (const url of await listUrls(ARCHIVE_CACHE)) if (!ARCHIVE_URLS.includes(url)) await archiveCache.delete(url);
}

async function storeMissingPages(keys) {
  const storedKeys = await listUrls(BUILD_CACHE);
  const missingKeys = PAGE_URLS.filter(key => keys.includes(key) && !storedKeys.includes(key));
  await Promise.all(missingKeys.map(async key => storePage(key, await fetch(key, { cache: "no-cache" }))));
}

async function storePage(key, response) {
  const html = await response.text(), build = html.match(/\?(build-\w+)"/)?.[1];
  if (!response.ok || !build) return;
  // A new Response, because a navigation refuses one that was redirected.
  await (await caches.open(getCacheName(build))).put(key, createPage(html, 200));
}

async function respondWithPage(event, key) {
  // Revalidated, or the browser's HTTP cache could supply a page whose scripts are no longer on the host.
  const network = fetch(event.request, { cache: "no-cache" });
  event.waitUntil(network.then(response => storePage(key, response.clone())).catch(() => {}));
  const stored = await caches.match(key, { cacheName: BUILD_CACHE });
  if (!stored) return network.catch(createOfflinePage);
  return Promise.race([network.catch(() => stored), new Promise(resolve => setTimeout(resolve, NETWORK_TIMEOUT_MS, stored))]);
}

/** A URL that names a build gets only that build's file. A script that another loads by path gets the newest. */
async function respondWithAsset({ request }, key) {
  const build = request.url.slice(SCOPE.length).match(/\bbuild-\w+/)?.[0];
  const stored = await caches.match(key, { cacheName: getCacheName(build ?? BUILD) });
  if (build) return stored ?? fetch(request);
  return fetch(request, { cache: "no-cache" }).catch(() => stored ?? Response.error());
}

function createPage(html, status) {
  return new Response(html, { status, headers: { "Content-Type": "text/html; charset=utf-8" } });
}

function createOfflinePage() {
  const html = `<!doctype html><html lang="en-GB"><meta name="viewport" content="width=device-width">
<meta name="color-scheme" content="light dark"><title>Offline</title><body style="font-family: system-ui; margin: 2rem">
<h1>You are offline</h1><p>Only the pages that you have opened before are kept on this device.
<a href="${resolvePath("index.html")}">Go to the contents</a>.`;
  return createPage(html, 503);
}
