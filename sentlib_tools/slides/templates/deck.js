const sections = [...document.querySelectorAll(".slides > section")];
const labFrames = new Map();

function getOpenLab() {
  return document.querySelector(".live-lab.open");
}

// Open the lab whose slide is nearest. Without a kernel, go to that slide instead, and back on the next call.
let returnIndex = null;
function toggleLab() {
  if (getOpenLab()) return closeLab();
  const index = Reveal.getIndices().h;
  const getDistance = section => Math.abs(sections.indexOf(section) - index);
  const [section] = sections.filter(section => section.dataset.lab).sort((a, b) => getDistance(a) - getDistance(b));
  const frame = labFrames.get(section?.dataset.lab);
  if (frame) {
    frame.classList.add("open");
    frame.contentWindow.focus();
  } else if (section) {
    Reveal.slide(section === sections[index] ? (returnIndex ?? index) : sections.indexOf(section));
    returnIndex = index;
  }
}

function closeLab() {
  getOpenLab()?.classList.remove("open");
  document.activeElement.blur();
  window.focus();
}

// Every lab starts with the deck and stays loaded, so it opens at once and keeps its state.
function loadLabs() {
  for (const slug of new Set(sections.map(section => section.dataset.lab).filter(Boolean))) {
    const frame = Object.assign(document.createElement("iframe"), {className: "live-lab", title: "The live lab", src: `/${slug}`});
    labFrames.set(slug, document.body.appendChild(frame));
  }
  // projector.js sends the keys that a lab does not use.
  const actions = {close: closeLab, next: Reveal.next, previous: Reveal.prev, pause: () => Reveal.togglePause()};
  addEventListener("message", event => {
    if (event.source === getOpenLab()?.contentWindow) actions[event.data]?.();
  });
  Reveal.on("slidechanged", closeLab);
}

fitSlides();
Reveal.initialize({
  width: 1280, height: 720, margin: 0, maxScale: 4, center: false, controls: false, hash: true, transition: "none",
  backgroundTransition: "none", scrollActivationWidth: null, plugins: [RevealNotes],
}).then(() => {
  Reveal.addKeyBinding({keyCode: 76, key: "L", description: "The lab, and back"}, toggleLab);
  if (HAS_LIVE_LABS && !Reveal.isSpeakerNotes()) loadLabs();
});
