// Navigation aids. A classic script, so that it also runs on a page opened from a disk.
(() => {
  const contents = document.querySelector("#contents");
  const sectionLinks = [...contents.querySelectorAll(".sections a")];
  const headings = sectionLinks.map(link => document.getElementById(decodeURIComponent(link.hash.slice(1))));

  function markCurrentSection() {
    const index = headings.findLastIndex(heading => heading.getBoundingClientRect().top < innerHeight / 3);
    sectionLinks.forEach((link, linkIndex) => (link.ariaCurrent = linkIndex === index ? "location" : null));
  }

  /** A keyboard can scroll only what it can focus. */
  function updateTabStops() {
    for (const element of document.querySelectorAll(".wide, .math.block, .output, .output > pre, .sl-wide, .sl-scroll")) {
      const overflows = element.scrollWidth > element.clientWidth + 1 || element.scrollHeight > element.clientHeight + 1;
      if (overflows && getComputedStyle(element).overflowX === "auto") element.tabIndex = 0;
    }
  }

  contents.addEventListener("click", event => event.target.closest("a") && contents.togglePopover(false));
  addEventListener("scroll", markCurrentSection, { passive: true });
  addEventListener("resize", updateTabStops);
  addEventListener("load", updateTabStops);
  markCurrentSection();
})();
