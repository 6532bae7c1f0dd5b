// Downloading and loading a progress file (see worker/progress_file.py), and the warning that storage has failed.
import { getSharedPython } from "../runtime/python.js";
import { callApi } from "./api.js";
import { createButton, createElement, formatCount } from "./dom.js";
import { loadAnswers, loadDrafts, saveLoadedProgress, storageEvents } from "./storage.js";

const FILE_NAME = "sentlib-progress.json";
const MAX_FILE_BYTES = 20_000_000; // as in progress_file.py, which reports a larger file
const STORAGE_PROBLEMS = {
  blocked: "This browser blocks storage for this site",
  full: "This browser’s storage for this site is full",
};

let warning = null;
storageEvents.addEventListener("status", ({ detail: problem }) => {
  if (warning?.dataset.problem === problem) return;
  warning?.remove();
  warning = problem && createElement(
    "div",
    { class: "practice-warning", role: "alert", "data-problem": problem },
    createElement("span", {}, createElement("b", {}, "Not saved. "), `${STORAGE_PROBLEMS[problem]}, so your new work will be lost when you leave the page.`),
    createButton("Download my progress", downloadProgress),
  );
  if (warning) document.querySelector("main").append(warning);
});

function downloadProgress() {
  const answers = loadAnswers().sort((first, second) => (first.at < second.at ? -1 : 1));
  const content = JSON.stringify(
    { format: "sentlib-progress", version: 1, answers, drafts: loadDrafts() },
    (_, value) => (typeof value === "string" ? value.toWellFormed() : value),
    1,
  );
  const href = URL.createObjectURL(new Blob([content], { type: "application/json" }));
  createElement("a", { href, download: FILE_NAME }).click();
}

// Returns the message to show. Nothing is stored unless the whole file is valid.
async function loadProgress(file) {
  const python = getSharedPython();
  const path = "/tmp/loaded-progress.json";
  await python.writeFile(path, new Uint8Array(await file.slice(0, MAX_FILE_BYTES + 1).arrayBuffer()));
  const { answers, drafts } = await callApi(python, "read_progress_file", path, file.name);
  let storedDrafts, mergedDrafts;
  do {
    storedDrafts = loadDrafts();
    mergedDrafts = await callApi(python, "merge_drafts", storedDrafts, drafts);
  } while (Object.keys(drafts).some((id) => loadDrafts()[id]?.source !== storedDrafts[id]?.source)); // typed meanwhile
  const addedCount = saveLoadedProgress(answers, mergedDrafts);
  const changedCount = Object.keys(drafts).filter((id) => mergedDrafts[id].source !== storedDrafts[id]?.source).length;
  return `Loaded ${formatCount(addedCount, "new result")}, and new code for ${formatCount(changedCount, "exercise")}.`;
}

export function createTransferSection() {
  const status = createElement("p", { role: "status", class: "practice-transfer-status" });
  const input = createElement("input", { type: "file", accept: ".json,application/json", hidden: "" });
  input.addEventListener("change", async () => {
    const [file] = input.files;
    if (!file) return;
    status.textContent = `Reading ${file.name}…`;
    status.textContent = await loadProgress(file).catch((error) => `Nothing was loaded. ${error.message}`);
    input.value = "";
  });
  return createElement(
    "section",
    { class: "prose practice-transfer", "aria-labelledby": "your-progress" },
    createElement("h2", { id: "your-progress" }, "Your progress"),
    createElement(
      "p",
      {},
      "Your code, results and review schedule are kept in this browser only. Download them as a backup, to load in another browser, or to add to a copy on your computer with ",
      createElement("code", {}, `sentlib progress merge ${FILE_NAME}`),
      ". Loading a file adds to what is here.",
    ),
    createElement(
      "div",
      { class: "practice-toolbar" },
      createButton("Download my progress", downloadProgress),
      createButton("Load a progress file", () => input.click()),
      input,
    ),
    status,
  );
}
