// The page's copy of each widget's state, kept in step with ipywidgets in the worker.
import { VIEWS } from "./views.js";

export class WidgetManager {
  #models = new Map();

  /** `kernel` has `update(id, state)`, which resolves to the state that Python accepted, and `sendEvent(id, event)`. */
  constructor(kernel) {
    this.kernel = kernel;
  }

  /** `reference` is a model's id, with or without the prefix that it has in another's state. */
  getModel(reference) {
    return this.#models.get(reference.replace("IPY_MODEL_", ""));
  }

  getElement(reference) {
    return this.getModel(reference).getElement();
  }

  receive(messages) {
    for (const { id, method, state, content } of messages) {
      if (!method) this.#models.set(id, new Model(this, id, state));
      else if (method === "update") this.getModel(id).assign(state);
      else if (content?.do === "focus") this.getModel(id).focus();
    }
  }
}

class Model {
  #element;
  #listeners = [];
  #pendingCounts = {}; // by key: the edits that Python has not yet answered

  constructor(manager, id, state) {
    Object.assign(this, { manager, id, state });
  }

  /** Call `listener` with the state, now and whenever one of `keys` changes. */
  observe(keys, listener) {
    this.#listeners.push({ keys, listener });
    listener(this.state);
  }

  /** Take `state` from Python, except for a key that the user has edited since: that would undo their typing. */
  assign(state) {
    const keys = Object.keys(state).filter(key => !this.#pendingCounts[key] && state[key] !== this.state[key]);
    for (const key of keys) this.state[key] = state[key];
    for (const entry of this.#listeners) if (entry.keys.some(key => keys.includes(key))) entry.listener(this.state);
  }

  /** Send the user's edit to Python. */
  async edit(key, value) {
    if (value === this.state[key]) return;
    this.state[key] = value;
    this.#pendingCounts[key] = (this.#pendingCounts[key] ?? 0) + 1;
    this.assign(await this.manager.kernel.update(this.id, { [key]: value }).finally(() => this.#pendingCounts[key]--));
  }

  sendEvent(event) {
    return this.manager.kernel.sendEvent(this.id, event);
  }

  focus() {
    const element = this.getElement();
    (element.querySelector("input, textarea, select") ?? element).focus();
  }

  getElement() {
    return (this.#element ??= this.#createElement());
  }

  #createElement() {
    const createView = VIEWS[this.state._view_name];
    if (!createView) throw new Error(`the site cannot draw a ${this.state._model_name}`);
    const element = createView(this), viewClasses = [...element.classList, "jupyter-widgets"];
    this.observe(["_dom_classes"], state => (element.className = [...viewClasses, ...state._dom_classes].join(" ")));
    const layout = this.manager.getModel(this.state.layout);
    const properties = Object.keys(layout.state).filter(key => !key.startsWith("_"));
    layout.observe(properties, state => {
      const declarations = properties.filter(key => state[key]).map(key => `${key.replaceAll("_", "-")}: ${state[key]}`);
      element.style.cssText = declarations.join(";");
    });
    return element;
  }
}
