// Replaces the still version of a recall, review or map cell with its widget, once the cell is near the viewport.
import { getSharedPython } from "../runtime/python.js";
import { callApi } from "./api.js";
import { CELL_STATUSES } from "./cell-statuses.js";
import { createButton, createElement } from "./dom.js";
import { loadAnswers, saveAnswers, storageEvents } from "./storage.js";

const FACTORIES = {
  recall: "sentlib.practice.quiz:recall",
  review: "sentlib.practice.reviewing:review",
  map: "sentlib.practice.map_panel:Map",
};
const LOCAL_EXERCISES = Object.values(CELL_STATUSES).flat().filter((cell) => cell.exercise && !cell.isLive).map((cell) => cell.exercise);
let isConnected = false;

async function createWidget(kind, values) {
  const python = getSharedPython();
  const sendAnswers = () => callApi(python, "add_stored_answers", loadAnswers());
  if (!isConnected) {
    isConnected = true;
    python.addEventListener("answer", (event) => saveAnswers([event.detail]));
    storageEvents.addEventListener("change", () => sendAnswers().catch(() => {})); // each cell reports a failure
  }
  await python.ready;
  await sendAnswers();
  return python.createWidget(FACTORIES[kind], ...(kind === "map" ? [LOCAL_EXERCISES] : values));
}

// The map links to notebooks, and the site has a page for each.
function retargetLinks(element) {
  for (const link of element.querySelectorAll("a[href$='.ipynb']")) link.href = link.href.replace(/\.ipynb$/, ".html");
}

const parseLessons = (text) => text.match(/\w+/g) ?? [];

// The web edition's way to edit the arguments of `review(2)`.
function createLessonForm(lessons, onSubmit) {
  const input = createElement("input", { value: lessons.join(", "), required: "", pattern: "[\\s,]*\\d[\\d\\s,]*", title: "Lesson numbers, such as 2, 3, 4" });
  const label = createElement("label", {}, "Lessons ", input);
  const form = createElement("form", { class: "practice-toolbar" }, label, createElement("button", { class: "practice-button" }, "Practise these"));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    onSubmit(parseLessons(input.value));
  });
  return form;
}

export function activateCardCell(cell) {
  const { kind, cards, source } = cell.dataset;
  const outputs = cell.querySelector(".outputs");
  const status = createElement("p", { class: "practice-note", role: "status" });
  const initialValues = cards?.split(" ") ?? parseLessons(source.match(/\breview\((.*)\)/)?.[1] ?? "");

  function showError(error) {
    status.textContent = error.type === "ValueError" ? error.message : `Python could not run this. Reload the page to try again. (${error.message})`;
  }

  async function showWidget(values) {
    try {
      const widget = await createWidget(kind, values);
      const replaceOutputs = () => {
        outputs.replaceChildren(widget);
        status.replaceChildren();
      };
      // A reader who has opened a still answer is not interrupted.
      if (outputs.querySelector(".recall details[open]")) status.replaceChildren(createButton("Answer these for your review", replaceOutputs));
      else replaceOutputs();
    } catch (error) {
      showError(error);
    }
  }

  const observer = new IntersectionObserver((entries) => {
    if (!entries.some((entry) => entry.isIntersecting)) return;
    observer.disconnect();
    status.textContent = "Loading Python…";
    getSharedPython().addEventListener("failure", (event) => showError(event.detail));
    showWidget(initialValues);
    if (kind !== "recall" && !initialValues.length) storageEvents.addEventListener("load", () => showWidget([]));
  }, { rootMargin: "100% 0px" });
  observer.observe(cell);
  if (kind === "map") new MutationObserver(() => retargetLinks(outputs)).observe(outputs, { childList: true, subtree: true });
  if (kind === "review" && initialValues.length) cell.prepend(createLessonForm(initialValues, showWidget));
  cell.append(status);
}
