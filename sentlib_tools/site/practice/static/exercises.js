// An exercise page. CELL_STATUSES says which of its cells work in the browser (see availability.py).
import { SITE_ROOT } from "../runtime/python.js";
import { CELL_STATUSES } from "./cell-statuses.js";
import { createElement, createNote } from "./dom.js";
import { Exercise } from "./exercise.js";

function createInstallNote() {
  const notebook = `exercises/${location.pathname.split("/").at(-1).replace(/(\.html)?$/, ".ipynb")}`;
  return createElement(
    "p",
    { class: "practice-install" },
    createElement("b", {}, "Do this one on your computer. "),
    "It needs data, a model or a library that the browser does not have. ",
    createElement("a", { href: new URL("index.html#run", SITE_ROOT) }, "Install the course"),
    ", and open ",
    createElement("code", {}, notebook),
    ".",
  );
}

// `cells` are the set-up and answer cells, in order.
export function activateExercises(cells, lessonId) {
  const statuses = CELL_STATUSES[lessonId] ?? [];
  const cellGetters = [];
  for (const [index, { exercise, isLive, output }] of statuses.entries()) {
    const cell = cells[index];
    const outputs = cell.querySelector(".outputs");
    if (exercise) document.querySelector(`.cell[data-kind=check][data-exercise="${exercise}"]`).hidden = true;
    if (exercise && isLive) {
      const earlierGetters = [...cellGetters];
      const view = new Exercise(cell, () => earlierGetters.map((getCell) => getCell()));
      cellGetters.push(() => view.getCell());
    } else if (exercise) {
      outputs.replaceChildren(createInstallNote());
    } else if (isLive) {
      cellGetters.push(() => ({ exercise: null, source: cell.dataset.source }));
      outputs.replaceChildren(output ? createElement("div", { class: "output" }, createElement("pre", {}, output)) : "");
      if (index === 0) outputs.append(createNote("Each check first runs this cell and your earlier answers, so you can use their names."));
    }
  }
}
