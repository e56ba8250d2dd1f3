// Keeps unrecorded answers in localStorage, so that they survive a closed tab or a crash.
//
// Each draft has its own key, so two tabs never overwrite each other's. The row id includes a checksum of the item, so
// a new project with an old one's name does not inherit its drafts.

const getKeyPrefix = (form) => `draft ${form.dataset.save} ${form.dataset.rowId} `;
const getKey = ({ form, values }) => getKeyPrefix(form) + values.speaker.toLowerCase();

// Return `fallback` if storage is disabled or full. Drafts then last only as long as the page.
function accessStorage(operation, fallback) {
  try {
    return operation(localStorage);
  } catch {
    return fallback;
  }
}

export const storeDraft = (draft) => accessStorage((storage) => storage.setItem(getKey(draft), JSON.stringify(draft.values)));
export const removeStoredDraft = (draft) => accessStorage((storage) => storage.removeItem(getKey(draft)));

export function loadDrafts(form) {
  const entries = accessStorage(Object.entries, []).filter(([key]) => key.startsWith(getKeyPrefix(form)));
  return entries.map(([, json]) => ({ form, values: JSON.parse(json) }));
}
