// Runs a learner's code in a worker of its own, which can be terminated at any moment.
import { Python } from "../runtime/python.js";
import { callApi } from "./api.js";
import { loadUnfinishedSources, saveAnswers, saveUnfinishedSource } from "./storage.js";

let worker = null;

export function startChecker() {
  if (!worker) {
    const python = (worker = new Python());
    python.addEventListener("failure", () => worker === python && stopChecker());
  }
  return worker;
}

// Makes a running `runCheck` reject with an AbortError.
export function stopChecker() {
  worker?.terminate();
  worker = null;
}

async function runCell(python, { exercise, source }, isOutputShown) {
  // The mark outlives a stop, a reload or a crash, so that later exercises do not run this source again.
  if (exercise) saveUnfinishedSource(exercise, source);
  const result = await callApi(python, "run_cell", source, exercise, isOutputShown);
  if (exercise) saveUnfinishedSource(exercise, null);
  return result;
}

// Runs `earlierCells` and then `answerCell` in a new namespace, and checks the answer. A cell is {exercise, source}.
// The result is stored only if the check ends. Returns a CellResult of worker/cells.py.
export async function runCheck(earlierCells, answerCell, { onCell, onSkip, onError, onOutput }) {
  const python = startChecker();
  const handleOutput = (event) => onOutput(event.detail);
  python.addEventListener("output", handleOutput);
  try {
    await callApi(python, "start_session");
    const unfinishedSources = loadUnfinishedSources();
    for (const cell of earlierCells) {
      if (cell.source === unfinishedSources[cell.exercise]) {
        onSkip(cell);
        continue;
      }
      onCell(cell);
      const { error } = await runCell(python, cell, false);
      if (error) onError(cell, error);
    }
    onCell(answerCell);
    const cellResult = await runCell(python, answerCell, true);
    const result = cellResult.error ? cellResult : await callApi(python, "check_answer", answerCell.exercise);
    saveAnswers(result.answers ?? []);
    return result;
  } catch (error) {
    if (worker === python) stopChecker(); // its memory or its state may be unusable
    throw error;
  } finally {
    python.removeEventListener("output", handleOutput);
  }
}
