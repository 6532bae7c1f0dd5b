// Answers the requests of python.js.
import { getParent, startInterpreter } from "./interpreter.js";

const widgetMessages = [];
let pyodide, handleCall;

const methods = {
  async start() {
    pyodide = await startInterpreter();
    pyodide.registerJsModule("worker_scope", {
      postEvent: (name, detail) => post({ event: { name, detail } }),
      queueWidgetMessage(message) {
        if (widgetMessages.push(message) === 1) setTimeout(() => widgetMessages.length && post({})); // for a timer's changes
      },
    });
    handleCall = pyodide.pyimport("sentlib_tools.site.runtime.worker.calls").handle_call;
    return {};
  },
  call: (name, args) => JSON.parse(handleCall(name, JSON.stringify(args))),
  readFile: path => ({ result: pyodide.FS.analyzePath(path).exists ? pyodide.FS.readFile(path) : null }),
  writeFile(path, content) {
    pyodide.FS.mkdirTree(getParent(path));
    pyodide.FS.writeFile(path, content);
    return {};
  },
};

onmessage = async ({ data: { method, args } }) => {
  try {
    post({ reply: await methods[method](...args) });
  } catch (error) {
    if (error.name === "ErrnoError" && pyodide) post({ reply: { error: { type: "OSError", message: `${args[0]}: errno ${error.errno}` } } });
    else post({ failure: error.message || String(error) });
  }
};

function post(message) {
  postMessage({ ...message, widgetMessages: widgetMessages.splice(0) });
}
