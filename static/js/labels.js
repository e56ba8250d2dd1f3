// The Labels page. Each change is saved at once, and the page is then updated around the cursor.

import { NETWORK_ERROR_MESSAGE, clearErrors, parseErrorMessage, showError } from "./forms.js";
import { findRow, invalidateCell, isSorted, sortRows, updateRows } from "./label_rows.js";
import { refreshPage } from "./refresh.js";

// Typing in a closed menu selects each match in turn, and only the last is to be saved.
const TYPEAHEAD_DELAY_MS = 600;

const table = document.getElementById("labels");
const sizeBar = document.getElementById("size-bar");
const sortButton = document.getElementById("sort-labels");
const pendingTimers = new Map();
let saveQueue = Promise.resolve();
let queuedSaveCount = 0;
let isTyping = false;
let anchor = null;
let displayedSizes = readSizes();
let previousSizes = displayedSizes;

const getField = (row, name) => row.querySelector(`[name=${name}]`);

function readSizes() {
  return new Map([...sizeBar.querySelectorAll(".size")].map(({ dataset }) => [dataset.class, dataset.cells]));
}

async function sendChange(row, fields) {
  const { label, slot } = row.dataset;
  let response;
  try {
    response = await fetch(table.dataset.url, {
      method: "PATCH",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ labels: [{ label, slot, ...fields }] }),
      keepalive: true,
    });
  } catch {
    throw new Error(NETWORK_ERROR_MESSAGE);
  }
  if (!response.ok) throw new Error(parseErrorMessage(await response.text()));
  const { skipped } = await response.json();
  if (skipped.length) throw new Error(skipped[0]);
}

// Save `fields` of the row of `control` after the changes that precede it. Resolve when the page is updated.
function saveChange(control, fields) {
  const row = control.closest("tbody");
  const { value } = control;
  clearErrors();
  control.ariaInvalid = null;
  queuedSaveCount++;
  sizeBar.classList.add("saving");
  return (saveQueue = saveQueue.then(async () => {
    try {
      await sendChange(row, fields);
    } catch ({ message }) {
      showError(sizeBar.lastElementChild, message);
      if (control.matches("input")) control.ariaInvalid = "true";
    }
    // Rejected text stays, to be corrected. So does newer input.
    if (!control.ariaInvalid && control.value === value && control.isConnected) discardInput(control);
    if (queuedSaveCount === 1) await refreshPage().catch(() => {});
    if (--queuedSaveCount === 0) sizeBar.classList.remove("saving");
  }));
}

function discardInput(control) {
  delete control.dataset.unsaved;
  control.ariaInvalid = null;
  invalidateCell(control);
}

function readClassification(row) {
  const [kind, dimension] = ["kind", "dimension"].map((name) => getField(row, name).value);
  return kind === "inflection" && dimension ? { kind, dimension } : { kind };
}

async function addReading(select) {
  const row = select.closest("tbody");
  const slot = select.value;
  await saveChange(select, { slot, ...readClassification(row) });
  const newRow = findRow(row.dataset.label, slot);
  if (newRow && row.contains(document.activeElement)) getField(newRow, "kind").focus();
}

function saveField(field) {
  clearTimeout(pendingTimers.get(field));
  pendingTimers.delete(field);
  if (field.name === "slot") return field.value ? addReading(field) : discardInput(field);
  // Emptying a guess would only leave it to the draft again.
  if (field.matches("[name=same_as].guessed") && field.defaultValue && !field.value.trim()) field.value = "none";
  if (!field.selectedOptions?.[0].matches("[data-new-dimension]")) return saveChange(field, { [field.name]: field.value });
  const dimension = prompt("What is the new dimension called? For example: voice")?.trim();
  if (dimension) return saveChange(field, { dimension });
  discardInput(field);
  field.value = field.querySelector("[selected]").value;
}

function focusNeighbor(control, direction) {
  const row = control.closest("tbody");
  const neighbor = direction > 0 ? row.nextElementSibling : row.previousElementSibling;
  const { cellIndex, parentElement } = control.closest("td");
  const cell = neighbor?.matches("tbody") && neighbor.rows[parentElement.sectionRowIndex].cells[cellIndex];
  const target = cell && (cell.querySelector("select, input, button, a") ?? getField(neighbor, "kind"));
  if (!target) return;
  target.focus();
  if (target.matches("input")) target.select();
}

// Save what was typed. If nothing was, confirm the guess under the cursor.
function acceptField(field) {
  const row = field.closest("tbody");
  if (pendingTimers.has(field)) saveField(field);
  else if (field.dataset.unsaved === undefined && field.matches("select") && getField(row, "confirm")) {
    saveChange(field, readClassification(row));
  } else if (field.dataset.unsaved === undefined && field.matches("input.guessed") && field.value) saveField(field);
}

table.addEventListener("keydown", (event) => {
  const { target, key } = event;
  isTyping = key.length === 1 && key !== " ";
  // An open menu handles its own keys.
  const isMenuOpen = target.matches("option") || (CSS.supports("selector(:open)") && target.matches("select:open"));
  if (event.altKey || event.ctrlKey || event.metaKey || event.isComposing || isMenuOpen) return;
  if (key === "ArrowDown" || key === "ArrowUp") {
    focusNeighbor(target, key === "ArrowDown" ? 1 : -1);
  } else if (key === "Enter" && target.matches("select, input")) {
    const isNewReading = target.name === "slot";
    if (!isNewReading) acceptField(target);
    else if (pendingTimers.has(target)) saveField(target);
    else return;
    if (!isNewReading) focusNeighbor(target, 1);
  } else if ((key === "Delete" || key === "Backspace") && target.matches("select.declared")) {
    saveChange(target, { [target.name]: "" });
  } else if (key === "Escape" && target.matches("input")) {
    target.value = target.defaultValue;
    discardInput(target);
    clearErrors();
  } else {
    return;
  }
  event.preventDefault();
});

table.addEventListener("pointerdown", () => (isTyping = false));

table.addEventListener("input", ({ target }) => {
  target.dataset.unsaved = "";
  if (target.matches("input")) pendingTimers.set(target, null);
});

table.addEventListener("change", ({ target }) => {
  if (!target.matches("select")) return;
  target.dataset.unsaved = "";
  clearTimeout(pendingTimers.get(target));
  if (isTyping) pendingTimers.set(target, setTimeout(saveField, TYPEAHEAD_DELAY_MS, target));
  else saveField(target);
});

table.addEventListener("focusout", ({ target }) => {
  if (pendingTimers.has(target) && target.dataset.unsaved !== undefined) saveField(target);
  pendingTimers.delete(target);
});

table.addEventListener("click", ({ target }) => {
  const row = target.closest("tbody");
  if (target.name === "confirm") saveChange(target, readClassification(row));
  if (target.name === "reset") saveChange(target, { kind: "", dimension: "", ...(row.dataset.slot && { meaning: "", same_as: "" }) });
});

// Changes that wait in the queue would be lost with the page.
addEventListener("beforeunload", (event) => {
  if (queuedSaveCount > 1) event.preventDefault();
});

sortButton.addEventListener("click", () => {
  sortRows();
  sortButton.hidden = true;
  table.querySelector("select").focus();
});

function focusLinkedRow() {
  const row = document.querySelector("#labels tbody:target");
  if (row) getField(row, "kind").focus({ preventScroll: true });
}

addEventListener("hashchange", focusLinkedRow);
addEventListener("load", focusLinkedRow);

document.addEventListener("refreshing", ({ detail: newDocument }) => {
  const row = document.activeElement.closest("#labels tbody") ?? table.querySelector("tbody:hover");
  anchor = row && { row, top: row.getBoundingClientRect().top };
  updateRows(newDocument.getElementById("labels"));
  document.getElementById("label-editor").hidden = !table.tBodies.length;
  const report = newDocument.getElementById("list-report").firstElementChild;
  if (report) {
    document.getElementById("list-report").replaceChildren(report);
    document.getElementById("list-form").reset();
    sortRows();
    anchor = null;
  }
  sortButton.hidden = isSorted();
});

document.addEventListener("refreshed", () => {
  const sizes = readSizes();
  if (String([...sizes]) !== String([...displayedSizes])) [previousSizes, displayedSizes] = [displayedSizes, sizes];
  for (const { dataset } of sizeBar.querySelectorAll(".size")) {
    const previous = previousSizes.get(dataset.class);
    if (previous !== dataset.cells) dataset.previous = previous ? `was ${Number(previous).toLocaleString("en")}` : "new";
  }
  // What is above the row under the cursor may have changed in height.
  if (anchor?.row.isConnected) scrollBy(0, anchor.row.getBoundingClientRect().top - anchor.top);
});
