// Element helpers. A string among `children` becomes a text node, so a learner's text stays text.

export function createElement(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

export function createButton(label, onClick, attributes = {}) {
  const button = createElement("button", { type: "button", class: "practice-button", ...attributes }, label);
  button.addEventListener("click", onClick);
  return button;
}

export const createNote = (...children) => createElement("p", { class: "practice-note" }, ...children);

export const formatCount = (count, noun) => `${count.toLocaleString("en-GB")} ${noun}${count === 1 ? "" : "s"}`;
