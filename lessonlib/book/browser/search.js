// Makes Sphinx's search quote the passage that matches, formulas and all, and open the page there.

const PASSAGES = "h1, h2, h3, h4, p, summary, tr, pre";
const PARAMETER = "match";

const foldAround = (passage) => passage.closest("details:not([open]) > :not(summary)")?.parentNode;

// The first with the most of the words; by preference in the open, a heading, or else prose.
function bestPassage(page, words) {
  let best = null;
  let most = 0;
  for (const passage of page.querySelector("article").querySelectorAll(PASSAGES)) {
    const text = passage.textContent.toLowerCase();
    const found = words.filter((word) => new RegExp(`(^|[^\\p{L}])${word}`, "u").test(text)).length;
    const prominence = passage.matches("h2, h3") ? 2 : passage.closest("pre, tr") ? 0 : 1;
    const score = 6 * found + (foldAround(passage) ? 0 : 3) + prominence;
    if (found && score > most) [best, most] = [passage, score];
  }
  return best;
}

const wordsIn = (text) => text?.toLowerCase().match(/[\p{L}\p{N}_]+/gu) ?? [];

// What each word shares with its stem, so that "probability" finds "probable", as the index does.
function wordsSought() {
  const words = wordsIn(new URLSearchParams(location.search).get("q"));
  return words
    .filter((word) => !stopwords.has(word))
    .map((word) => {
      let stem = new Stemmer().stemWord(word);
      while (!word.startsWith(stem)) stem = stem.slice(0, -1);
      return stem;
    });
}

function snippet(html, _, anchor) {
  const page = new DOMParser().parseFromString(html, "text/html");
  const words = wordsSought();
  const passage = anchor ? page.querySelector(`[id="${anchor.slice(1)}"] p`) : bestPassage(page, words);
  const quote = Object.assign(document.createElement("p"), { className: "context" });
  if (!passage) return quote;
  const fold = foldAround(passage);
  if (fold) {
    quote.append("Folded under: ", ...fold.querySelector("summary").childNodes);
  } else if (passage.matches("pre")) {
    const lines = passage.textContent.split("\n");
    const line = lines.find((line) => words.some((word) => line.toLowerCase().includes(word)));
    quote.append(Object.assign(document.createElement("code"), { textContent: line.trim() }));
  } else {
    passage.querySelectorAll(".headerlink").forEach((link) => link.remove());
    const parts = passage.matches("tr") ? passage.querySelectorAll("td p, th p") : [passage];
    parts.forEach((part, place) => quote.append(place ? " · " : "", ...part.childNodes));
    if (!quote.hasChildNodes()) quote.textContent = passage.textContent;
  }
  return quote;
}

function improveResults(results) {
  Search.makeSearchSummary = snippet;
  // A page on a disk may not read another.
  if (location.protocol === "file:") DOCUMENTATION_OPTIONS.SHOW_SEARCH_SUMMARY = false;
  new MutationObserver(() => {
    for (const link of results.querySelectorAll("li > a")) {
      if (!link.hash) link.search = new URLSearchParams({ [PARAMETER]: wordsSought().join(" ") });
    }
  }).observe(results, { childList: true, subtree: true });
}

// Cards and controls arrive after the browser has scrolled, and push the place down the page.
function openAt(place, block) {
  let isReaderMoving = false;
  for (const type of ["wheel", "touchstart", "keydown", "pointerdown"]) {
    addEventListener(type, () => (isReaderMoving = true), { once: true, passive: true });
  }
  const scroll = () => isReaderMoving || place.scrollIntoView({ block, behavior: "instant" });
  scroll();
  addEventListener("load", scroll);
}

const results = document.getElementById("search-results");
if (results) {
  improveResults(results);
} else {
  const match = bestPassage(document, wordsIn(new URLSearchParams(location.search).get(PARAMETER)));
  const place = match && (foldAround(match) ?? match); // a reveal stays folded
  place?.classList.add("lessonlib-match");
  const isFirstVisit = performance.getEntriesByType("navigation")[0]?.type === "navigate";
  const target = location.hash && document.getElementById(location.hash.slice(1));
  if (isFirstVisit && (target || place)) openAt(target || place, target ? "start" : "center");
}
