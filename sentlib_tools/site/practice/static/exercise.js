// One live exercise: its editor, its buttons and its result.
import { runCheck, startChecker, stopChecker } from "./checker.js";
import { createButton, createElement, createNote } from "./dom.js";
import { createPythonEditor } from "./editor.js";
import { loadAnswers, loadDrafts, saveDraft, storageEvents } from "./storage.js";

const NOT_RECORDED = "Your code is kept, and nothing was recorded.";
const getName = (exerciseId) => exerciseId.split(".")[1];
const describeCell = ({ exercise }) => (exercise ? `your answer for ${getName(exercise)}` : "a set-up cell");
let runningExercise = null;

export class Exercise {
  // `getEarlierCells` returns the live cells above this one.
  constructor(cell, getEarlierCells) {
    this.id = cell.dataset.exercise;
    this.blankSource = cell.dataset.source;
    this.getEarlierCells = getEarlierCells;
    const help = createElement("span", { class: "practice-keys", id: `keys-${this.id}` }, "Shift+Enter checks. Esc, then Tab, leaves the editor.");
    this.editor = createPythonEditor({
      value: this.blankSource,
      label: `Python code for ${getName(this.id)}`,
      descriptionId: help.id,
      onEdit: (source) => saveDraft(this.id, source === this.blankSource ? null : source),
      onSubmit: () => this.check(),
    });
    this.editor.element.addEventListener("focusin", startChecker);
    this.checkButton = createButton("Check", () => this.check(), { class: "practice-button practice-primary" });
    this.stopButton = createButton("Stop", stopChecker, { hidden: "" });
    this.resetButton = createButton("Start over", () => this.reset());
    this.status = createElement("span", { class: "practice-status", role: "status" });
    this.output = createElement("pre", { class: "practice-output", role: "group", "aria-label": "Output", tabindex: "0" });
    this.result = createElement("div", { class: "practice-result", "aria-live": "polite" });
    const toolbar = createElement("div", { class: "practice-toolbar" }, this.checkButton, this.stopButton, this.resetButton, this.status, help);
    cell.classList.add("practice-exercise");
    cell.replaceChildren(this.editor.element, toolbar, this.output, this.result);
    storageEvents.addEventListener("change", () => this.restore());
    this.restore();
  }

  getCell() {
    return { exercise: this.id, source: this.editor.getValue() };
  }

  restore() {
    const source = loadDrafts()[this.id]?.source ?? this.blankSource;
    if (source !== this.editor.getValue()) this.editor.setValue(source);
    if (runningExercise === this || this.result.hasChildNodes()) return;
    const isPassed = loadAnswers().some(({ id, outcome }) => id === this.id && outcome === "right");
    this.status.textContent = isPassed ? "✓ Passed earlier" : "";
  }

  reset() {
    if (this.editor.getValue() === this.blankSource || !confirm("Replace your code with the blank exercise?")) return;
    saveDraft(this.id, null);
    this.clearResult();
    this.restore();
  }

  clearResult() {
    this.output.replaceChildren();
    this.result.replaceChildren();
  }

  setRunning(isRunning) {
    if (isRunning || runningExercise === this) runningExercise = isRunning ? this : null;
    if (document.activeElement === this.stopButton) this.checkButton.focus();
    this.checkButton.setAttribute("aria-disabled", isRunning);
    this.stopButton.hidden = !isRunning;
    this.resetButton.hidden = isRunning;
    this.status.textContent = isRunning ? "Loading Python…" : "";
  }

  async check() {
    if (runningExercise === this) return;
    if (runningExercise) stopChecker();
    this.setRunning(true);
    this.clearResult();
    const notes = [];
    let currentCell = null;
    try {
      const result = await runCheck(this.getEarlierCells(), this.getCell(), {
        onCell: (cell) => {
          if (!currentCell) this.status.textContent = "Running…";
          currentCell = cell;
        },
        onSkip: (cell) => notes.push(`Skipped ${describeCell(cell)}, which did not finish when it last ran. Mend it, or check it again.`),
        onError: (cell, error) => notes.push(`Above, ${describeCell(cell)} raised ${error.trim().split("\n").at(-1)}`),
        onOutput: (text) => this.output.append(text),
      });
      if (result.error) this.result.append(createElement("pre", { class: "practice-error" }, result.error));
      else this.result.innerHTML = result.html; // a template's output, in which the learner's values are escaped
      if (result.outcome !== "right") this.result.append(...notes.map((note) => createNote(note)));
    } catch (error) {
      this.result.append(createElement("p", { class: "practice-interruption" }, `${this.describeInterruption(error, currentCell)} ${NOT_RECORDED}`));
    } finally {
      this.setRunning(false);
    }
  }

  describeInterruption(error, cell) {
    const location = cell && cell.exercise !== this.id ? ` in ${describeCell(cell)}, above` : "";
    if (error.name === "AbortError") return `Stopped${location}.`;
    if (!cell) return `Python could not be loaded (${error.message}). Check your connection, and try again.`;
    if (error.type === "MemoryError") return `Python ran out of memory${location}. Does a list or a string grow without end?`;
    return `Python failed${location}, and will restart (${error.message.slice(0, 200)}).`;
  }
}
