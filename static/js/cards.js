// Keyboard-driven review cards. A card is updated optimistically, and the requests are sent sequentially.

import { clearErrors, NETWORK_ERROR_MESSAGE, parseErrorMessage, showError } from "./forms.js";

let requestQueue = Promise.resolve();
let pendingRequestCount = 0;
// Maps each decided card, in order of decision, to a promise of its event's id.
const eventIdsByCard = new Map();

const listCards = () => [...document.querySelectorAll(".review-card")];
const isUndecided = (card) => !eventIdsByCard.has(card);

// Return a promise of the event id in the response. `url` may itself be a promise.
function enqueueRequest(method, url, body) {
  pendingRequestCount++;
  const sendRequest = async () => {
    const headers = { "Content-Type": "application/json" };
    const response = await fetch(await url, { method, headers, body: JSON.stringify(body) }).catch(() => {
      throw new Error(NETWORK_ERROR_MESSAGE);
    });
    const text = await response.text();
    if (!response.ok) throw new Error(parseErrorMessage(text));
    return text && JSON.parse(text).decision;
  };
  const eventIdPromise = requestQueue.then(sendRequest).finally(() => pendingRequestCount--);
  requestQueue = eventIdPromise.catch(() => {});
  return eventIdPromise;
}

// Show `card` as decided by `button`, or as undecided if `button` is null.
function renderDecision(card, button, outcome = "") {
  card.querySelector(".chosen")?.classList.remove("chosen");
  button?.classList.add("chosen");
  card.classList.toggle("decided", Boolean(button));
  card.querySelector(".choices").disabled = Boolean(button);
  card.querySelector(".outcome span").textContent = outcome;
  card.querySelector("[data-undo]").hidden = !button;
}

function resetCard(card) {
  eventIdsByCard.delete(card);
  renderDecision(card, null);
}

function focusElement(element) {
  element?.focus({ preventScroll: true });
  element?.scrollIntoView({ block: "nearest" });
}

function submitDecision(card, button) {
  const body = JSON.parse(button.dataset.body);
  const everywhereCheckbox = card.querySelector("[type=checkbox]");
  let outcome = button.dataset.outcome;
  if (everywhereCheckbox) {
    body.everywhere = everywhereCheckbox.checked;
    outcome += everywhereCheckbox.checked ? " everywhere" : " here only";
  }
  renderDecision(card, button, outcome);
  const eventIdPromise = enqueueRequest("POST", button.dataset.post, body);
  eventIdsByCard.set(card, eventIdPromise);
  eventIdPromise.catch(({ message }) => {
    if (eventIdsByCard.get(card) === eventIdPromise) resetCard(card);
    showError(card, message);
  });
  const cards = listCards();
  focusElement(cards.slice(cards.indexOf(card)).find(isUndecided) ?? document.getElementById("more"));
}

function undoDecision(card) {
  const eventIdPromise = eventIdsByCard.get(card);
  const selectedButton = card.querySelector(".chosen");
  resetCard(card);
  focusElement(card);
  const urlPromise = eventIdPromise.then((id) => `${card.querySelector("[data-undo]").dataset.undo}/${id}`);
  enqueueRequest("PUT", urlPromise, { undone: true }).catch(async ({ message }) => {
    // If the decision itself was rejected, there is nothing to restore and its error is already shown.
    if (!(await eventIdPromise.catch(() => false))) return;
    eventIdsByCard.set(card, eventIdPromise);
    renderDecision(card, selectedButton, selectedButton.dataset.outcome);
    showError(card, message);
  });
}

document.addEventListener("click", async (event) => {
  const target = event.target.closest("#deck button, #deck a");
  const card = target?.closest(".review-card");
  if (target?.dataset.post) submitDecision(card, target);
  else if (target?.dataset.undo) undoDecision(card);
  else if (target?.href && pendingRequestCount) {
    event.preventDefault();
    await requestQueue;
    if (!document.querySelector("[data-error-notice]")) location.assign(target.href);
  }
});

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  const offset = { ArrowDown: 1, j: 1, ArrowUp: -1, k: -1 }[key];
  if (event.ctrlKey || event.metaKey || event.altKey || (event.repeat && !offset)) return;
  const card = target.closest(".review-card");
  const shortcut = key === "Enter" && target === card ? "1" : key.toLowerCase();
  const control = [...(card?.querySelectorAll("[data-key]") ?? [])].find(({ dataset }) => dataset.key === shortcut);
  if (offset && target.closest("#deck")) {
    const focusTargets = [...listCards(), document.getElementById("more")];
    focusElement(focusTargets[focusTargets.indexOf(card ?? focusTargets.at(-1)) + offset]);
  } else if (shortcut === "u" && eventIdsByCard.size) {
    clearErrors();
    undoDecision(card && !isUndecided(card) ? card : [...eventIdsByCard.keys()].at(-1));
  } else if (shortcut === "p") card?.querySelector("[data-play]")?.click();
  else if (control && isUndecided(card)) control.click();
  else return;
  event.preventDefault();
});

addEventListener("beforeunload", (event) => pendingRequestCount && event.preventDefault());
// On back or forward navigation, the browser's cached page may show cards that have since been decided.
addEventListener("pageshow", ({ persisted }) => {
  if (persisted || performance.getEntriesByType("navigation")[0].type === "back_forward") location.reload();
});

function focusFirstCard() {
  if (document.activeElement === document.body && !eventIdsByCard.size) listCards()[0]?.focus({ preventScroll: true });
}
document.addEventListener("refreshed", focusFirstCard);
focusFirstCard();
