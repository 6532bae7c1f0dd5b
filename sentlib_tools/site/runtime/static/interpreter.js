// Starts Pyodide from the site's archives. The first start of a build stores a snapshot of its memory for later ones.
import { ARCHIVE_PATHS } from "./manifest.js";
import { loadPyodide } from "./pyodide.js";

const COURSE_DIRECTORY = "/course", PACKAGES_DIRECTORY = "/packages";
const MAX_MEMORY_BYTES = 2 ** 30, WASM_PAGE_BYTES = 2 ** 16;
const SITE_ROOT = new URL("../../", import.meta.url), BUILD = import.meta.url.split("/").at(-3);
const SNAPSHOT_URL = new URL("snapshot", import.meta.url); // only a key: the host has no such file

// A runaway list then raises MemoryError. Without a limit, a phone would kill the tab.
const { grow } = WebAssembly.Memory.prototype;
WebAssembly.Memory.prototype.grow = function (pageCount) {
  if (this.buffer.byteLength + pageCount * WASM_PAGE_BYTES > MAX_MEMORY_BYTES) throw new RangeError("Out of memory");
  return grow.call(this, pageCount);
};

export const getParent = path => path.replace(/[^/]*$/, "");

export async function startInterpreter() {
  const cache = await openCache(BUILD);
  const [snapshot, ...archives] = await Promise.all([
    cache?.match(SNAPSHOT_URL).then(response => response?.arrayBuffer()).catch(console.warn),
    ...ARCHIVE_PATHS.map(loadArchive),
  ]);
  const files = new Map(archives.flat());
  if (snapshot) {
    const pyodide = await loadFromFiles(files, { _loadSnapshot: snapshot }).catch(async error => {
      await cache.delete(SNAPSHOT_URL); // so that a reload starts afresh
      throw error;
    });
    pyodide.pyimport("random").seed(); // or every visit would draw the same numbers
    return pyodide;
  }
  const pyodide = await loadFromFiles(files, { _makeSnapshot: true });
  if (pyodide.runPython("from sentlib_tools.site.runtime.worker.preload import preload_modules; preload_modules()")) {
    cache?.put(SNAPSHOT_URL, new Response(new Blob([pyodide.makeMemorySnapshot()]))).catch(console.warn);
  }
  return pyodide;
}

/** A cache that service-worker.js prunes. There is none over plain HTTP, or if the browser forbids storage. */
async function openCache(name) {
  return globalThis.caches?.open(`sentlib ${SITE_ROOT} ${name}`).catch(() => null);
}

/** The [path, content] pairs of an archive of archive.py. It is stored here, as a first visit has no service worker. */
async function loadArchive(path) {
  const url = new URL(path, SITE_ROOT), cache = await openCache("archives");
  const stored = await cache?.match(url), response = stored ?? (await fetch(url));
  if (!response.ok) throw new Error(`${path} has HTTP status ${response.status}`);
  const copy = cache && !stored ? response.clone() : null;
  const bytes = new Uint8Array(await new Response(response.body.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer());
  if (copy) await cache.put(url, copy).catch(console.warn); // only once gzip's checksum has passed; the disk may be full
  let offset = bytes.indexOf(0x0a) + 1;
  const sizes = JSON.parse(new TextDecoder().decode(bytes.subarray(0, offset)));
  return Object.entries(sizes).map(([name, size]) => [name, bytes.subarray(offset, (offset += size))]);
}

/** In `files`, Pyodide's own have bare names, and those of its file system have absolute paths. */
async function loadFromFiles(files, options) {
  const script = new Blob([files.get("pyodide.asm.mjs")], { type: "text/javascript" });
  const { default: createPyodideModule } = await import(URL.createObjectURL(script));
  const { info } = JSON.parse(new TextDecoder().decode(files.get("pyodide-lock.json")));
  const paths = [...files.keys()].filter(path => path.startsWith("/"));
  const { fetch } = globalThis, { instantiateStreaming } = WebAssembly, failure = Promise.withResolvers();
  // Pyodide fetches its WebAssembly and its standard library, and has no option to take them as bytes.
  const headers = { "Content-Type": "application/wasm" };
  globalThis.fetch = async url => new Response(files.get(String(url).split("/").at(-1)), { headers });
  // In a browser that is too old, Pyodide would log this error and never settle.
  WebAssembly.instantiateStreaming = (...args) => instantiateStreaming(...args).catch(failure.reject);
  const loading = loadPyodide({
    ...options,
    createPyodideModule,
    indexURL: new URL(".", import.meta.url).href,
    lockFileContents: { info, packages: {} },
    env: { HOME: COURSE_DIRECTORY, PYTHONPATH: `${COURSE_DIRECTORY}:${PACKAGES_DIRECTORY}`, PYTHONDONTWRITEBYTECODE: "1" },
    async fsInit(FS) {
      for (const directory of new Set(paths.map(getParent))) FS.mkdirTree(directory);
      for (const path of paths) FS.writeFile(path, files.get(path), { canOwn: true });
    },
  });
  return Promise.race([loading, failure.promise]).finally(() => Object.assign(globalThis, { fetch }));
}
