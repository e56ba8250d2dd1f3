// Submits POST forms with fetch, so that an error appears below the form and its input is preserved.
//
//   data-plain     on a form or a submit button: use native submission, as a download requires
//   data-instant   on a form: submit whenever a field changes
//   data-in-place  on a form in a dialog: close the dialog and update the live regions, without a reload
//   data-confirm   on a form or a submit button: first show this text in a confirmation dialog

import { parseHtml, updateLiveRegions } from "./refresh.js";

export const NETWORK_ERROR_MESSAGE = "Paraquest is not answering. Start it again, then check whether this was saved.";

// Insert an alert with `message` after `element`.
export function showError(element, message) {
  const notice = Object.assign(document.createElement("p"), { className: "notice error", textContent: message });
  notice.setAttribute("role", "alert");
  notice.dataset.errorNotice = "";
  element.after(notice);
  notice.scrollIntoView({ block: "nearest" });
}

export function clearErrors() {
  for (const notice of document.querySelectorAll("[data-error-notice]")) notice.remove();
}

// Return the `detail` of a JSON error response, or `responseText` itself if it is not JSON.
export function parseErrorMessage(responseText) {
  try {
    return JSON.parse(responseText).detail;
  } catch {
    return responseText;
  }
}

// POST the fields of `form` to `url`, in the form's own encoding.
export function postForm(url, form, submitter) {
  const formData = new FormData(form, submitter);
  const body = form.enctype === "multipart/form-data" ? formData : new URLSearchParams(formData);
  return fetch(url, { method: "POST", body });
}

async function submitForm(form, submitter) {
  const url = submitter?.getAttribute("formaction") ?? form.getAttribute("action") ?? location.href;
  const response = await postForm(url, form, submitter);
  const text = await response.text();
  if (!response.ok) return showError(form, parseErrorMessage(text));
  delete form.dataset.edited;
  const responseUrl = new URL(response.url);
  const canUpdateInPlace = responseUrl.pathname === location.pathname && form.closest("[data-live], [data-in-place]");
  if (!response.redirected || canUpdateInPlace) {
    if (response.redirected) history.replaceState(null, "", responseUrl);
    form.closest("dialog[open]:has([data-in-place])")?.close();
    updateLiveRegions(parseHtml(text));
  } else if (responseUrl.href === location.href.split("#")[0]) {
    location.reload();
  } else {
    location.assign(responseUrl);
  }
}

document.addEventListener("submit", async (event) => {
  const { target: form, submitter } = event;
  const getOption = (name) => submitter?.dataset[name] ?? form.dataset[name];
  if (event.defaultPrevented || form.getAttribute("method") !== "post" || getOption("plain") !== undefined) return;
  event.preventDefault();
  if (form.ariaBusy || (getOption("confirm") && !confirm(getOption("confirm")))) return;
  clearErrors();
  form.ariaBusy = "true";
  try {
    await submitForm(form, submitter);
  } catch {
    showError(form, NETWORK_ERROR_MESSAGE);
  }
  form.ariaBusy = null;
});

document.addEventListener("change", ({ target }) => {
  if (target.form?.dataset.instant !== undefined) target.form.requestSubmit();
});
