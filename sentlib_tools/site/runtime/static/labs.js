// Replace each lab's picture with the lab itself, if a browser can run it.
import { LIVE_LAB_SOURCES } from "./manifest.js";
import { getSharedPython, loadWidgetStyles } from "./python.js";

export function startLabs() {
  const cells = [...document.querySelectorAll(".cell[data-kind=lab]")];
  return Promise.all(cells.map(cell => (LIVE_LAB_SOURCES.includes(cell.dataset.source) ? startLab : explainPicture)(cell)));
}

async function startLab(cell) {
  const status = Object.assign(document.createElement("p"), { className: "lab-status", role: "status" });
  cell.querySelector(".outputs").before(status);
  cell.querySelector(".still-note")?.remove();
  cell.dataset.state = "loading";
  status.textContent = "Starting Python. This picture will become the live lab in a moment.";
  try {
    const python = getSharedPython();
    loadWidgetStyles().catch(() => {}); // for `status`; runCell reports a failure
    cell.querySelector(".outputs").replaceChildren(await python.runCell(cell.dataset.source));
    cell.dataset.state = "live";
    status.textContent = "This lab is live, and runs on your device. Change anything.";
    python.addEventListener("failure", ({ detail }) => {
      cell.dataset.state = "failed";
      cell.querySelector(".outputs").inert = true;
      status.textContent = `Python has stopped (${detail.message}). Reload the page to start it again.`;
    });
  } catch (error) {
    cell.dataset.state = "failed";
    status.textContent = `Python could not start (${error.message}), so this is a still picture. Reload the page to try again.`;
  }
}

function explainPicture(cell) {
  cell.dataset.state = "still";
  // The note goes first, because the picture's controls look editable.
  const note = cell.querySelector(".still-note");
  if (!note) return;
  note.classList.remove("sl-note");
  note.prepend("This lab needs data or a library that the site does not carry. ");
  cell.querySelector(".outputs").before(note);
}
