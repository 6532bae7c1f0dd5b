// Loads what the page needs: the exercises' editors, the cards, and the section that moves progress.
import { loadStyleSheet } from "../runtime/python.js";

const { pageKind, lesson } = document.documentElement.dataset;
const selectCells = (...kinds) => [...document.querySelectorAll(kinds.map((kind) => `.cell[data-kind=${kind}]`).join())];
const cardCells = selectCells("recall", "review", "map");
const isExercisePage = pageKind === "exercises";

if (isExercisePage || cardCells.length) {
  const [{ createTransferSection }, cards, exercises] = await Promise.all([
    import("./transfer.js"),
    cardCells.length && import("./cards.js"),
    isExercisePage && import("./exercises.js"),
    loadStyleSheet(new URL("practice.css", import.meta.url)),
  ]);
  if (cards) cardCells.forEach(cards.activateCardCell);
  if (exercises) exercises.activateExercises(selectCells("other", "answer"), lesson);
  if (isExercisePage || selectCells("review", "map").length) {
    document.querySelector("main nav.turn").before(createTransferSection());
  }
}
