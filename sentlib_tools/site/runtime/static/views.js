// A native HTML element for each kind of widget. The class names are those of ipywidgets, which the course's CSS uses.

export const VIEWS = {
  BoxView: model => createBox(model, "widget-box"),
  HBoxView: model => createBox(model, "widget-box widget-hbox"),
  VBoxView: model => createBox(model, "widget-box widget-vbox"),
  GridBoxView: model => createBox(model, "widget-gridbox"),
  HTMLView: model => createHtml(model, "value", value => value),
  OutputView: model => createHtml(model, "outputs", outputs => outputs.map(output => output.data["text/html"]).join("")),
  ButtonView: createButton,
  CheckboxView: createCheckbox,
  TextView: model => createTextBox(model, createElement("input", { type: "text" }), "widget-text"),
  TextareaView: model => createTextBox(model, createElement("textarea", { rows: model.state.rows ?? 2 }), "widget-textarea"),
  IntTextView: createNumberBox,
  SelectionSliderView: createSlider,
  DropdownView: createDropdown,
  RadioButtonsView: createRadioButtons,
};

function createElement(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function createBox(model, className) {
  const box = createElement("div", { className });
  model.observe(["children"], ({ children }) => {
    // A child that stays is not moved, which would lose its focus.
    const elements = children.map(child => model.manager.getElement(child));
    for (const child of [...box.children]) if (!elements.includes(child)) child.remove();
    elements.forEach((element, index) => box.children[index] === element || box.insertBefore(element, box.children[index] ?? null));
  });
  return box;
}

function createHtml(model, key, getHtml) {
  const content = createElement("div", { className: "widget-html-content" });
  model.observe([key], state => (content.innerHTML = getHtml(state[key])));
  return createElement("div", { className: "widget-html" }, content);
}

function createButton(model) {
  const button = createElement("button", { type: "button", className: "jupyter-button" });
  model.observe(["description", "tooltip", "disabled"], ({ description, tooltip, disabled }) => {
    Object.assign(button, { textContent: description, title: tooltip ?? "", disabled });
    button.ariaLabel = /\p{L}/u.test(description) ? null : tooltip; // a symbol alone is no name
  });
  button.onclick = () => {
    document.activeElement?.onchange?.(); // Safari leaves the focus in a text box, which has not sent its text
    model.sendEvent("click");
  };
  return button;
}

/** A row of a label, `control` and `extras`. */
function createField(model, control, className, ...extras) {
  const label = createElement("label", { className: "widget-label", htmlFor: (control.id = `widget-${model.id}`) });
  model.observe(["description", "disabled"], ({ description, disabled }) => {
    label.textContent = description;
    control.disabled = disabled;
  });
  return createElement("div", { className: `widget-inline-hbox ${className}` }, label, control, ...extras);
}

function createCheckbox(model) {
  const input = createElement("input", { type: "checkbox", oninput: () => model.edit("value", input.checked) });
  model.observe(["value"], ({ value }) => (input.checked = value));
  const field = createField(model, input, "widget-checkbox");
  field.prepend(input);
  return field;
}

function createTextBox(model, input, className) {
  Object.assign(input, { spellcheck: false, autocapitalize: "off", autocomplete: "off" });
  input.onchange = () => model.edit("value", input.value);
  input.oninput = () => model.state.continuous_update && input.onchange();
  input.onkeydown = event => {
    if (event.key !== "Enter" || event.isComposing || input.type !== "text") return;
    model.sendEvent("submit"); // before the text, as in JupyterLab
    input.onchange();
  };
  model.observe(["placeholder"], ({ placeholder }) => (input.placeholder = placeholder));
  model.observe(["value"], ({ value }) => {
    const { selectionStart, selectionEnd } = input;
    input.value = value;
    if (input === document.activeElement) input.setSelectionRange(selectionStart, selectionEnd);
  });
  return createField(model, input, className);
}

function createNumberBox(model) {
  const { min, max, step } = model.state;
  const input = createElement("input", { type: "number", required: true, min, max, step });
  input.oninput = () => input.validity.valid && model.edit("value", input.valueAsNumber);
  input.onchange = () => {
    const value = Number.isNaN(input.valueAsNumber) ? model.state.value : Math.round(input.valueAsNumber);
    input.value = Math.min(Math.max(value, min ?? -Infinity), max ?? Infinity);
    input.oninput();
  };
  model.observe(["value"], ({ value }) => (input.value = value));
  return createField(model, input, "widget-text");
}

function createSlider(model) {
  const input = createElement("input", { type: "range" });
  const readout = createElement("div", { className: "widget-readout", ariaHidden: "true" });
  const showLabel = () => (input.ariaValueText = readout.textContent = model.state._options_labels[input.value]);
  input.oninput = () => {
    showLabel();
    model.edit("index", input.valueAsNumber);
  };
  model.observe(["_options_labels", "index"], ({ _options_labels: labels, index }) => {
    Object.assign(input, { max: labels.length - 1, value: index });
    showLabel();
  });
  return createField(model, input, "widget-slider", readout);
}

function createDropdown(model) {
  const select = createElement("select", { oninput: () => model.edit("index", select.selectedIndex) });
  model.observe(["_options_labels", "index"], ({ _options_labels: labels, index }) => {
    select.replaceChildren(...labels.map(label => new Option(label)));
    select.selectedIndex = index ?? -1;
  });
  return createField(model, select, "widget-dropdown");
}

function createRadioButtons(model) {
  const group = createElement("div", { className: "widget-radio-box", role: "radiogroup", ariaLabel: model.state.description });
  const createOption = (label, index) =>
    createElement("label", {}, createElement("input", { type: "radio", name: model.id, oninput: () => model.edit("index", index) }), label);
  model.observe(["_options_labels"], state => group.replaceChildren(...state._options_labels.map(createOption)));
  model.observe(["_options_labels", "index"], state => {
    group.querySelectorAll("input").forEach((input, index) => (input.checked = index === state.index));
  });
  return createElement("div", { className: "widget-radio" }, group);
}
