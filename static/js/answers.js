// Records each typed answer once, with the speaker and date selected at the top of the page.
//
// Typing only edits a draft. The draft is committed by Enter or an arrow key, or when focus moves to a control outside
// its item. A pause, a switch to another window and a closed tab commit nothing, so a partial form is never recorded.
//
// The page contains every speaker's answers, so a change of speaker fills the inputs synchronously. During a request
// to the server, keystrokes would edit the previous speaker's answer.

import { loadDrafts, removeStoredDraft, storeDraft } from "./answer_drafts.js";
import { parseErrorMessage } from "./forms.js";
import { refreshPage } from "./refresh.js";

const RETRY_DELAY_MS = 1500;
const DRAFT_MESSAGE = "Draft: Enter records it";
const SAVED_MESSAGE = "Saved";
const NETWORK_ERROR_MESSAGE = "Not saved: Paraquest is not answering. Start it again. This browser keeps the draft.";

const forms = [...document.querySelectorAll("[data-save]")];
const [speakerInput, dateInput, draftNotice] = ["speaker", "date", "drafts"].map((id) => document.getElementById(id));
// One draft for each form and speaker. It is removed once it is saved and the page has refreshed.
//
//   values        the request body
//   isCommitted   `values` were sent, or are queued
//   isSaved       the server has `values`
//   error         why the last request failed
//   isRestored    it was typed before this page was loaded
const drafts = new Set();
let speaker = speakerInput.value;
let saveQueue = Promise.resolve();

// Return the candidate of the speaker `name`, or else one that has no speaker.
function findForSpeaker(candidates, name, getSpeaker) {
  const findByName = (expected) => candidates.find((candidate) => getSpeaker(candidate).toLowerCase() === expected);
  return findByName(name.toLowerCase()) ?? findByName("");
}

function findDraft(form) {
  const formDrafts = [...drafts].filter((draft) => draft.form === form);
  return findForSpeaker(formDrafts, speaker, (draft) => draft.values.speaker);
}

function getStoredValues(form, name) {
  const answers = [...form.parentElement.querySelectorAll("[data-answer]")].map(({ dataset }) => ({ ...dataset }));
  return findForSpeaker(answers, name, (answer) => answer.speaker) ?? { answer: "", note: "", date: "", speaker: name };
}

const getCurrentValues = (form) => findDraft(form)?.values ?? getStoredValues(form, speaker);

function fillForm(form) {
  const values = getCurrentValues(form);
  for (const input of form.querySelectorAll("input")) {
    if (input.value !== values[input.name]) input.value = values[input.name];
  }
}

function showStatus(form) {
  const draft = findDraft(form);
  const progress = draft?.isSaved ? SAVED_MESSAGE : draft && !draft.isCommitted ? DRAFT_MESSAGE : "";
  Object.assign(form.querySelector("output"), { value: draft?.error ?? progress, className: draft?.error ? "failed" : "" });
  const labels = [...drafts]
    .filter(({ isRestored, isSaved }) => isRestored && !isSaved)
    .map(({ form, values }) => `item ${form.dataset.number}${values.speaker && ` (${values.speaker})`}`);
  if (labels.length) draftNotice.hidden = false;
  // The notice stays visible once shown, since hiding it would move the inputs during a click.
  draftNotice.textContent = labels.length
    ? `Typed earlier, but not recorded: ${labels.join(", ")}. Check each, and press Enter.`
    : "No earlier draft is left.";
}

async function saveDraft(draft, values) {
  // Skip a retry that was overtaken by more typing, or whose draft was discarded.
  if (!drafts.has(draft) || draft.values !== values) return;
  let error;
  try {
    const headers = { "Content-Type": "application/json" };
    const body = JSON.stringify(values);
    const response = await fetch(draft.form.dataset.save, { method: "PUT", headers, body, keepalive: true });
    if (!response.ok) error = `Not saved: ${parseErrorMessage(await response.text())}`;
  } catch {
    error = NETWORK_ERROR_MESSAGE;
    setTimeout(() => enqueueSave(draft, values), RETRY_DELAY_MS);
  }
  if (draft.values === values) {
    Object.assign(draft, { error, isSaved: !error });
    if (!error) removeStoredDraft(draft);
    showStatus(draft.form);
  }
  // This also invalidates any refresh that was requested before the save.
  if (!error) refreshPage().catch(() => {});
}

// Requests are sequential, so that an older answer never overwrites a newer one.
function enqueueSave(draft, values) {
  saveQueue = saveQueue.then(() => saveDraft(draft, values));
}

function updateDraft(form) {
  // A corrected answer retains its date, unless the user has selected one.
  const date = (!new URLSearchParams(location.search).has("date") && getCurrentValues(form).date) || dateInput.value;
  const draft = findDraft(form) ?? { form };
  if (draft.values) removeStoredDraft(draft);
  const values = { ...Object.fromEntries(new FormData(form)), speaker, date };
  drafts.add(Object.assign(draft, { values, isCommitted: false, isSaved: false, isRestored: false, error: undefined }));
  storeDraft(draft);
  showStatus(form);
}

function commitDraft(form) {
  const draft = findDraft(form);
  if (!draft || (draft.isCommitted && !draft.error)) return;
  const guess = form.parentElement.querySelector("details[open]")?.dataset.guess ?? "";
  Object.assign(draft, { values: { ...draft.values, guess }, isCommitted: true, error: undefined });
  enqueueSave(draft, draft.values);
  showStatus(form);
}

// Only Enter commits a restored draft, which may be partial, or one that was refused.
function commitEditedDraft(form) {
  const draft = findDraft(form);
  if (!draft?.isRestored && !draft?.error) commitDraft(form);
}

function discardDraft(form) {
  const draft = findDraft(form);
  if (!draft || (draft.isCommitted && !draft.error)) return;
  drafts.delete(draft);
  removeStoredDraft(draft);
  fillForm(form);
  showStatus(form);
}

function storeInUrl({ id, value }) {
  const url = new URL(location);
  url.searchParams.set(id, value);
  history.replaceState(null, "", url);
}

for (const draft of forms.flatMap(loadDrafts)) {
  const storedValues = getStoredValues(draft.form, draft.values.speaker);
  const isRecorded = ["answer", "note"].every((name) => storedValues[name] === draft.values[name].trim());
  if (isRecorded) removeStoredDraft(draft);
  else drafts.add(Object.assign(draft, { isRestored: true }));
}
if (drafts.size && !new URLSearchParams(location.search).has("speaker")) {
  speaker = speakerInput.value = [...drafts][0].values.speaker;
}

for (const form of forms) {
  fillForm(form);
  showStatus(form);
  form.addEventListener("input", () => updateDraft(form));
  form.addEventListener("keydown", ({ key, isComposing }) => {
    if (key === "Enter" && !isComposing) commitDraft(form);
    if (key === "Escape" && !isComposing) discardDraft(form);
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    commitEditedDraft(form);
  });
  form.parentElement.addEventListener("focusout", ({ currentTarget, relatedTarget }) => {
    const hasLeftItem = relatedTarget && !currentTarget.contains(relatedTarget) && !relatedTarget.dataset.letter;
    if (hasLeftItem) commitEditedDraft(form);
  });
}

speakerInput.addEventListener("change", () => {
  speaker = speakerInput.value.trim();
  storeInUrl(speakerInput);
  for (const form of forms) {
    fillForm(form);
    showStatus(form);
  }
});
dateInput.addEventListener("change", () => storeInUrl(dateInput));

// Stored answers also change through an uploaded sheet or another user's edit.
document.addEventListener("refreshed", () => {
  for (const draft of drafts) if (draft.isSaved) drafts.delete(draft);
  forms.forEach(fillForm);
});

addEventListener("beforeunload", (event) => {
  if ([...drafts].some((draft) => !draft.isCommitted || draft.error)) event.preventDefault();
});
