// A Python interpreter in a Web Worker.
import { WidgetManager } from "./widgets.js";

export const SITE_ROOT = new URL("../../", import.meta.url);
const BRIDGE = "sentlib_tools.site.runtime.worker.bridge";

/** An exception in Python. `type` is the name of its class. */
export class PythonError extends Error {
  constructor({ type, message, traceback }) {
    super(message);
    Object.assign(this, { name: "PythonError", type, traceback });
  }
}

/**
 * Requests run one at a time, in order. Events: "idle" when none is left, "failure" if the interpreter crashes or cannot
 * start, and those of `dispatch_event` in Python.
 */
export class Python extends EventTarget {
  #worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  #queue = []; // the worker has the first
  #failure = null;
  #widgets = new WidgetManager({
    update: (id, state) => this.#enqueue("call", [`${BRIDGE}:update_widget`, [id, state]], id),
    sendEvent: (id, event) => this.call(`${BRIDGE}:send_event`, id, event),
  });

  constructor() {
    super();
    this.#worker.onmessage = ({ data }) => this.#receive(data);
    this.#worker.onerror = event => this.#fail(new Error(event.message ?? "its scripts could not be loaded"));
    this.ready = this.#enqueue("start", []);
    this.ready.catch(() => {}); // every later request rejects too
  }

  /** Call the function `name`, such as "package.module:function". Its arguments and result are JSON values. */
  call(name, ...args) {
    return this.#enqueue("call", [name, args]);
  }

  /** The file's content as a Uint8Array, or null if there is no such file. */
  readFile(path) {
    return this.#enqueue("readFile", [path]);
  }

  writeFile(path, content) {
    return this.#enqueue("writeFile", [path, content]);
  }

  /** The live element of the widget that the function `name` returns. */
  async createWidget(name, ...args) {
    const [id] = await Promise.all([this.call(`${BRIDGE}:create_widget`, name, ...args), loadWidgetStyles()]);
    return this.#widgets.getElement(id);
  }

  /** The live element of the widget that is the last expression of `source`. */
  runCell(source) {
    return this.createWidget("sentlib_tools.site.runtime.worker.cells:evaluate_cell", source);
  }

  /** Stop at once. Pending and later requests reject with an AbortError. */
  terminate() {
    this.#stop(new DOMException("Python was stopped.", "AbortError"));
  }

  /** A waiting request is replaced by the next if both have the same `mergeKey`, so fast typing builds no backlog. */
  #enqueue(method, args, mergeKey) {
    if (this.#failure) return Promise.reject(this.#failure);
    const last = this.#queue.at(-1);
    if (mergeKey && this.#queue.length > 1 && last.mergeKey === mergeKey) {
      last.message.args = args;
      return last.promise;
    }
    const request = { message: { method, args }, mergeKey, ...Promise.withResolvers() };
    if (this.#queue.push(request) === 1) this.#worker.postMessage(request.message);
    return request.promise;
  }

  #receive({ widgetMessages, event, reply, failure }) {
    if (this.#failure) return;
    if (failure) return this.#fail(new Error(failure));
    this.#widgets.receive(widgetMessages.map(message => JSON.parse(message)));
    if (event) return void this.dispatchEvent(new CustomEvent(event.name, { detail: JSON.parse(event.detail) }));
    if (reply) {
      const request = this.#queue.shift();
      if (this.#queue.length) this.#worker.postMessage(this.#queue[0].message);
      if (reply.error) request.reject(new PythonError(reply.error));
      else request.resolve(reply.result);
    }
    if (!this.#queue.length) this.dispatchEvent(new Event("idle"));
  }

  #fail(error) {
    this.#stop(error);
    this.dispatchEvent(new CustomEvent("failure", { detail: error }));
  }

  #stop(error) {
    this.#failure ??= error;
    this.#worker.terminate();
    for (const request of this.#queue.splice(0)) request.reject(error);
  }
}

let sharedPython, widgetStyles;

/** The page's interpreter for widgets. The first call starts it. */
export function getSharedPython() {
  return (sharedPython ??= new Python());
}

export function loadStyleSheet(url) {
  return new Promise((onload, reject) => {
    const onerror = () => reject(new Error(`${url} could not be loaded`));
    document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href: url, onload, onerror }));
  });
}

export function loadWidgetStyles() {
  return (widgetStyles ??= loadStyleSheet(new URL("widgets.css", import.meta.url)));
}
