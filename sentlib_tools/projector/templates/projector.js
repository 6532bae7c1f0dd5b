// In a deck of slides this page is a frame. deck.js receives the keys that the lab does not use.
const isInDeck = parent !== window;
const sendToDeck = action => parent.postMessage(action, location.origin);
if (isInDeck) {
  const button = Object.assign(document.createElement("button"), {textContent: "← Slides", onclick: () => sendToDeck("close")});
  document.querySelector(".sl-banner a").replaceWith(button);
  addEventListener("keydown", event => {
    const action = {escape: "close", l: "close", b: "pause", ".": "pause"}[event.key?.toLowerCase()];
    const isTyping = event.key !== "Escape" && event.target.matches("input:not([type=checkbox], [type=radio]), textarea, [contenteditable]");
    if (!action || isTyping || event.altKey || event.metaKey || event.ctrlKey) return;
    event.preventDefault();
    sendToDeck(action);
  }, {capture: true});
}

// A presentation clicker sends Page Down and Page Up, or the arrow keys. The listener captures the event,
// because a text box would swallow it and a slider or a menu would change its value.
addEventListener("keydown", event => {
  const direction = {PageDown: 1, ArrowRight: 1, PageUp: -1, ArrowLeft: -1}[event.key];
  if (!direction || event.altKey || event.metaKey || event.ctrlKey) return;
  const button = document.querySelector(direction > 0 ? ".sl-next" : ".sl-back");
  const isStepping = button && getComputedStyle(button).visibility !== "hidden";
  const usesArrows = event.target.matches("input:not([type=checkbox]), textarea, select, [role=slider], .sl-scroll");
  if (event.key.startsWith("Arrow") && (usesArrows || !(isStepping || isInDeck))) return;
  event.preventDefault();
  event.stopPropagation();
  if (isInDeck && (!isStepping || button.matches(".sl-exhausted"))) sendToDeck(direction > 0 ? "next" : "previous");
  else if (isStepping) button.click();
  else scrollBy(0, direction * 0.8 * innerHeight);
}, {capture: true});

// The page's only WebSocket is the kernel's. Voila retries a closed one in silence.
window.WebSocket = class extends WebSocket {
  constructor(...parameters) {
    super(...parameters);
    const setOffline = isOffline => {
      document.querySelector(".sl-offline").hidden = !isOffline;
      document.querySelector(".sl-stage")?.toggleAttribute("inert", isOffline);
    };
    this.addEventListener("open", () => setOffline(false));
    this.addEventListener("close", () => setOffline(true));
  }
};

// ipywidgets gives a slider's handle no name for a screen reader.
new MutationObserver(() => {
  for (const handle of document.querySelectorAll(".noUi-handle:not([aria-label])"))
    handle.ariaLabel = handle.closest(".widget-slider").querySelector(".widget-label").textContent;
}).observe(document.body, {childList: true, subtree: true});

// A display that is taller than the window shrinks, down to MIN_ZOOM_PERCENT. Beyond that the page scrolls.
const MIN_ZOOM_PERCENT = 80;
function fitDisplay() {
  const display = document.querySelector(".sl-display");
  for (let percent = 100; display && percent >= MIN_ZOOM_PERCENT; percent -= 5) {
    display.style.zoom = `${percent}%`;
    const bottom = scrollY + display.getBoundingClientRect().top + display.scrollHeight * percent / 100;
    if (bottom <= innerHeight - 6) break;
  }
}
new MutationObserver(() => requestAnimationFrame(fitDisplay)).observe(document.body, {childList: true, subtree: true});
addEventListener("resize", fitDisplay);
