// The scheme editor and the Review page. A `data-preview` form opens a preview dialog, from which the change is saved.

import { clearErrors, parseErrorMessage, postForm, showError } from "./forms.js";

const dialog = document.getElementById("preview");

async function showPreview(form, submitter) {
  const response = await postForm(form.getAttribute("action"), form, submitter);
  const text = await response.text();
  if (response.ok) {
    dialog.innerHTML = text;
    // The dialog now holds the input, so the live region of `form` may be replaced.
    if (dialog.querySelector("[data-in-place]")) delete form.dataset.edited;
    dialog.showModal();
  } else {
    showError(form, parseErrorMessage(text));
    selectLine(form.querySelector("textarea.code"), text.match(/at line (\d+)/)?.[1]);
  }
}

// Select line `lineNumber` (1-based) of `textarea`, and scroll it to the center.
function selectLine(textarea, lineNumber) {
  if (!textarea || !lineNumber) return;
  const lines = textarea.value.split("\n");
  const endOffset = lines.slice(0, lineNumber).join("\n").length;
  textarea.focus({ preventScroll: true });
  textarea.setSelectionRange(endOffset - (lines[lineNumber - 1]?.length ?? 0), endOffset);
  textarea.scrollTop = (textarea.scrollHeight * lineNumber) / lines.length - textarea.clientHeight / 2;
}

// Listen in the capture phase, so that this runs before the handler in forms.js.
document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (form.dataset.preview === undefined) return;
  event.preventDefault();
  if (form.ariaBusy) return;
  clearErrors();
  form.ariaBusy = "true";
  try {
    await showPreview(form, event.submitter);
  } catch {
    showError(form, "Paraquest is not answering. Start it again.");
  }
  form.ariaBusy = null;
}, { capture: true });

document.addEventListener("click", ({ target }) => {
  const row = target.closest("tr");
  if (target.dataset.cancel !== undefined) dialog.close();
  if (target.dataset.move === "up") row.after(row.previousElementSibling ?? "");
  if (target.dataset.move === "down") row.before(row.nextElementSibling ?? "");
  if (target.dataset.addRow !== undefined) {
    const tableBody = target.form.querySelector("tbody");
    tableBody.append(target.form.querySelector("template").content.cloneNode(true));
    tableBody.lastElementChild.querySelector("[name=value]").focus();
  }
});
