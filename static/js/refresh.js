// Updates the live regions of a page (its `data-live` elements) without a reload, then dispatches "refreshed".
// Before that it dispatches "refreshing", whose `detail` is the new document.
//
// A changed region is replaced, not morphed. A morphing library such as idiomorph reuses elements, so it would empty a
// rendered chart that charts.js does not render again, and leave focus on a button that now submits another action.

export const parseHtml = (html) => new DOMParser().parseFromString(html, "text/html");
const listLiveRegions = () => [...document.querySelectorAll("[data-live]")];

// Each region's HTML as last served. Scripts modify the DOM, so the current `outerHTML` is not comparable.
const servedHtmlById = new Map(listLiveRegions().map(({ id, outerHTML }) => [id, outerHTML]));
// Incremented by each request and each update, so that a stale response is discarded.
let latestSequenceNumber = 0;
// The request that has that number, or null if an update has it.
let latestRefresh = null;

// Mark a form that has unsaved input. The region that contains it is not replaced.
document.addEventListener("input", ({ target }) => {
  if (target.form) target.form.dataset.edited = "";
});

// Resolve when the page is updated, by this request or by one that supersedes it.
export const refreshPage = () => (latestRefresh = fetchAndUpdatePage());

async function fetchAndUpdatePage() {
  const sequenceNumber = ++latestSequenceNumber;
  const response = await fetch(location.href);
  const html = await response.text();
  if (sequenceNumber !== latestSequenceNumber) return latestRefresh;
  if (response.ok) updateLiveRegions(parseHtml(html));
  else delete document.querySelector("main").dataset.version; // Without a version, live.js stops refreshing.
}

export function updateLiveRegions(newDocument) {
  latestSequenceNumber++;
  latestRefresh = null;
  document.dispatchEvent(new CustomEvent("refreshing", { detail: newDocument }));
  for (const oldRegion of listLiveRegions()) {
    const newRegion = newDocument.getElementById(oldRegion.id);
    if (!newRegion || servedHtmlById.get(oldRegion.id) === newRegion.outerHTML) continue;
    if (oldRegion.querySelector("[data-edited]")) continue;
    servedHtmlById.set(oldRegion.id, newRegion.outerHTML);
    replaceRegion(oldRegion, document.adoptNode(newRegion));
  }
  document.querySelector("main").dataset.version = newDocument.querySelector("main").dataset.version;
  document.dispatchEvent(new Event("refreshed"));
}

// Elements that have an id retain their focus, scroll position and `open` state.
function replaceRegion(oldRegion, newRegion) {
  const states = [...oldRegion.querySelectorAll("details[id], .scroll[id], [id]:focus")].map((element) => ({
    id: element.id,
    isOpen: element.open,
    scrollPosition: [element.scrollLeft, element.scrollTop],
    isFocused: element === document.activeElement,
  }));
  oldRegion.replaceWith(newRegion);
  for (const { id, isOpen, scrollPosition, isFocused } of states) {
    const element = document.getElementById(id);
    if (isOpen !== undefined) element?.toggleAttribute("open", isOpen);
    element?.scrollTo(...scrollPosition);
    if (isFocused) element?.focus({ preventScroll: true });
  }
}
