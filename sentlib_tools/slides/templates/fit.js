// Each type size in deck.css runs from a minimum at --fit: 0 to a maximum at --fit: 1.
const FIT_STEPS = [1, 0.8, 0.6, 0.4, 0.2, 0];
const isTooWide = element => element.scrollWidth > element.clientWidth + 1;
const isTooTall = element => element.scrollHeight > element.clientHeight + 1;

// Lower `property` on each of `elements` until it no longer overflows. Return those that still do.
// Every element is measured before any is changed, so that each step costs one layout.
function shrinkUntilFit(elements, property, overflows) {
  for (const step of FIT_STEPS) {
    for (const element of elements) element.style.setProperty(property, step);
    elements = elements.filter(overflows);
  }
  return elements;
}

function fitSlides() {
  const findAll = selector => [...document.querySelectorAll(selector)];
  document.documentElement.classList.add("measuring");
  for (const visual of shrinkUntilFit(findAll(".visual"), "--width-fit", isTooWide)) visual.classList.add("wrapped");
  for (const body of shrinkUntilFit(findAll(".body"), "--height-fit", isTooTall)) {
    // A lab's picture loses its last panels rather than become illegible.
    for (const column of body.querySelectorAll(".sl-controls, .sl-display")) {
      const panels = [...column.children];
      const isBelowSlide = panel => panel.getBoundingClientRect().bottom > body.getBoundingClientRect().bottom;
      while (panels.length > 1 && (isBelowSlide(panels.at(-1)) || panels.at(-1).matches(".sl-heading"))) panels.pop().remove();
    }
  }
  document.documentElement.classList.remove("measuring");
}
