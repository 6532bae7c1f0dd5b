// The search dialog. MiniSearch and the course's text load when it first opens.
(() => {
  const MAX_RESULT_COUNT = 20;
  const EXCERPT_LENGTH = 170;
  const EXCERPT_OFFSET = 50; // characters before the first match
  const KIND_WEIGHTS = { glossary: 1.5, notebooks: 1, exercises: 0.3 };
  const STOP_WORDS = new Set("a an and are do does how i in is it of the to what why".split(" "));
  const { root } = document.documentElement.dataset;
  const dialog = document.querySelector("#search");
  const [input, status, list] = ["input", "[role=status]", "ol"].map(selector => dialog.querySelector(selector));
  const createElement = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const splitWords = text => text.split(/([\p{L}\p{N}]+)/u); // the words are at the odd indices
  let indexPromise;

  /** Ignore case and accents, and accept American spellings such as "tokenize". */
  function normalizeTerm(word) {
    return word.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().replace(/(?<=...)iz(?=[aei])/, "is");
  }

  function loadScript(name) {
    return new Promise((onload, onerror) => {
      document.head.append(createElement("script", { src: `${root}reading/${name}`, onload, onerror }));
    });
  }

  async function createIndex() {
    await Promise.all(["minisearch.js", "sections.js"].map(loadScript));
    const index = new MiniSearch({
      idField: "url",
      fields: ["heading", "text", "code"],
      storeFields: ["kind", "page", "heading", "text", "code"],
      tokenize: text => splitWords(text).filter((_, position) => position % 2),
      processTerm: word => (STOP_WORDS.has(word.toLowerCase()) ? null : normalizeTerm(word)),
      searchOptions: {
        combineWith: "AND",
        prefix: true,
        boost: { heading: 3, code: 0.3 },
        boostDocument: (url, term, section) => KIND_WEIGHTS[section.kind],
      },
    });
    await index.addAllAsync(SEARCH_SECTIONS, { chunkSize: 100 });
    return index;
  }

  function createExcerpt({ text, code, terms }) {
    const isMatch = word => terms.includes(normalizeTerm(word));
    const parts = [text, code].map(splitWords).find(words => words.some(isMatch)) ?? splitWords(text);
    const matchOffset = parts.slice(0, Math.max(0, parts.findIndex(isMatch))).join("").length;
    const source = parts.join("");
    const start = source.lastIndexOf(" ", matchOffset - EXCERPT_OFFSET) + 1;
    const end = `${source} `.indexOf(" ", Math.min(source.length, start + EXCERPT_LENGTH));
    const excerpt = (start ? "… " : "") + source.slice(start, end) + (end < source.length ? " …" : "");
    return splitWords(excerpt).map(part => (isMatch(part) ? createElement("mark", { textContent: part }) : part));
  }

  function createResult(result) {
    const item = createElement("li"), link = createElement("a", { href: root + result.id });
    link.append(createElement("span", { className: "label", textContent: result.page }));
    link.append(createElement("b", { textContent: result.heading }), ...createExcerpt(result));
    item.append(link);
    return item;
  }

  async function showResults() {
    if (!indexPromise) status.textContent = "Loading…";
    const index = await (indexPromise ??= createIndex()).catch(() => (indexPromise = null));
    if (!index) {
      status.textContent = "Search could not load. Check your connection, and type again.";
      return;
    }
    const query = input.value.trim();
    let results = index.search(query);
    if (!results.length) results = index.search(query, { fuzzy: 0.25 });
    const isExact = result => normalizeTerm(result.heading) === normalizeTerm(query);
    results.sort((first, second) => isExact(second) - isExact(first));
    list.replaceChildren(...results.slice(0, MAX_RESULT_COUNT).map(createResult));
    if (!query) status.textContent = "Search the lessons, the exercises and the glossary.";
    else if (!results.length) status.textContent = `Nothing matches “${query}”. Try fewer words.`;
    else status.textContent = `${results.length > MAX_RESULT_COUNT ? "The best " : ""}${list.children.length} result${results.length > 1 ? "s" : ""}`;
  }

  function openDialog() {
    dialog.showModal();
    input.select();
    showResults();
  }

  input.addEventListener("input", showResults);
  dialog.addEventListener("click", event => (event.target === dialog || event.target.closest("a, button")) && dialog.close());
  dialog.addEventListener("keydown", async event => {
    if (event.isComposing) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      event.preventDefault();
      const stops = [input, ...list.querySelectorAll("a")];
      stops[stops.indexOf(document.activeElement) + step]?.focus();
    } else if (event.key === "Escape") {
      dialog.close(); // a search field would only clear itself
    } else if (event.key === "Enter" && event.target === input) {
      event.preventDefault();
      await showResults();
      list.querySelector("a")?.click();
    }
  });
  addEventListener("keydown", event => {
    if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target.closest("input, textarea, select, [contenteditable], dialog")) return;
    event.preventDefault();
    openDialog();
  });
  const button = document.querySelector(".search-button");
  button.addEventListener("click", openDialog);
  button.hidden = false;
})();
