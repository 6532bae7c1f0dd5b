// Progress in localStorage, format 1. Each answer and each draft has its own key, so two tabs cannot undo each other:
//   sentlib:1:SITE_PATH:answer:AT KIND ID OUTCOME    {"at", "kind", "id", "outcome"}
//   sentlib:1:SITE_PATH:draft:EXERCISE_ID            {"at", "source"}
//   sentlib:1:SITE_PATH:unfinished:EXERCISE_ID       the source of a cell that started and did not end
import { SITE_ROOT } from "../runtime/python.js";

const PREFIX = `sentlib:1:${SITE_ROOT.pathname}:`;
const unsavedItems = new Map(); // the writes that the browser refused, by key. A null value is a removal.

// "change": another tab or a loaded file may have changed the progress. "load": a file has added answers.
// "status": `detail` is "blocked" or "full" after a refused write, and null once all is saved.
export const storageEvents = new EventTarget();
const dispatch = (name, detail) => storageEvents.dispatchEvent(new CustomEvent(name, { detail }));
addEventListener("storage", (event) => !document.hidden && event.key?.startsWith(PREFIX) && dispatch("change"));
// A hidden tab catches up when it is shown. So does a page in the back/forward cache, which gets no storage events.
document.addEventListener("visibilitychange", () => document.hidden || dispatch("change"));

function readItems(category) {
  let entries = [];
  try {
    entries = Object.entries(localStorage);
  } catch {
    // Storage is blocked, which the first write reports.
  }
  const prefix = `${PREFIX}${category}:`;
  const items = [...new Map([...entries, ...unsavedItems])].filter(([key, value]) => key.startsWith(prefix) && value);
  return Object.fromEntries(items.map(([key, value]) => [key.slice(prefix.length), JSON.parse(value)]));
}

function writeItems(category, items) {
  for (const [name, value] of Object.entries(items)) {
    unsavedItems.set(`${PREFIX}${category}:${name}`, value === null ? null : JSON.stringify(value));
  }
  let problem = null;
  for (const [key, value] of unsavedItems) {
    try {
      if (value === null) localStorage.removeItem(key);
      else localStorage.setItem(key, value);
      unsavedItems.delete(key);
    } catch (error) {
      problem = error.name === "QuotaExceededError" ? "full" : "blocked";
    }
  }
  dispatch("status", problem);
}

export const loadAnswers = () => Object.values(readItems("answer"));
export const loadDrafts = () => readItems("draft");
export const loadUnfinishedSources = () => readItems("unfinished");

export function saveAnswers(answers) {
  const getName = ({ at, kind, id, outcome }) => [at, kind, id, outcome].join(" ");
  writeItems("answer", Object.fromEntries(answers.map((answer) => [getName(answer), answer])));
}

// A `source` of null removes the item.
export function saveDraft(exerciseId, source) {
  writeItems("draft", { [exerciseId]: source === null ? null : { at: new Date().toISOString(), source } });
}

export function saveUnfinishedSource(exerciseId, source) {
  writeItems("unfinished", { [exerciseId]: source });
}

// Returns the number of answers that were new.
export function saveLoadedProgress(answers, drafts) {
  const previousCount = loadAnswers().length;
  saveAnswers(answers);
  const addedCount = loadAnswers().length - previousCount;
  writeItems("draft", drafts);
  dispatch("change");
  if (addedCount) dispatch("load");
  return addedCount;
}
