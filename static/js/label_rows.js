// Updates the table of labels cell by cell, so that rows retain their order, the focus and unsaved input.

const table = document.getElementById("labels");
// Each cell's HTML as last served. A control's value is not in its HTML, and scripts modify the DOM.
const servedHtmlByCell = new WeakMap();
let servedKeys = listRows(table).map(getRowKey);
listRows(table).forEach(recordServedCells);

function listRows(parent) {
  return [...parent.tBodies];
}

function getRowKey({ dataset }) {
  return JSON.stringify([dataset.label, dataset.slot]);
}

function recordServedCells(row) {
  for (const cell of row.querySelectorAll("th, td")) servedHtmlByCell.set(cell, cell.innerHTML);
}

export const findRow = (label, slot) => listRows(table).find((row) => getRowKey(row) === getRowKey({ dataset: { label, slot } }));

// A control has `data-unsaved` from its first input until its change has been stored.
export function updateRows(newTable) {
  const oldRowsByKey = new Map(listRows(table).map((row) => [getRowKey(row), row]));
  servedKeys = listRows(newTable).map(getRowKey);
  for (const newRow of listRows(newTable)) {
    const oldRow = oldRowsByKey.get(getRowKey(newRow));
    oldRowsByKey.delete(getRowKey(newRow));
    if (oldRow) updateRow(oldRow, newRow);
    else insertRow(document.importNode(newRow, true));
  }
  for (const row of oldRowsByKey.values()) {
    const neighbor = row.previousElementSibling.querySelector("select") ?? row.nextElementSibling?.querySelector("select");
    if (row.contains(document.activeElement)) neighbor?.focus();
    row.remove();
  }
}

export const isSorted = () => listRows(table).every((row, index) => getRowKey(row) === servedKeys[index]);

export function sortRows() {
  const rowsByKey = new Map(listRows(table).map((row) => [getRowKey(row), row]));
  table.append(...servedKeys.map((key) => rowsByKey.get(key)));
}

// A second reading goes below the first, and any other row at the end.
function insertRow(row) {
  recordServedCells(row);
  const sibling = listRows(table).findLast(({ dataset }) => dataset.label === row.dataset.label);
  (sibling ?? table.lastElementChild).after(row);
}

function updateRow(oldRow, newRow) {
  oldRow.id = newRow.id;
  const newCells = newRow.querySelectorAll("th, td");
  for (const [index, cell] of oldRow.querySelectorAll("th, td").entries()) {
    const newCell = newCells[index];
    if (cell.querySelector("[data-unsaved]") || servedHtmlByCell.get(cell) === newCell.innerHTML) continue;
    servedHtmlByCell.set(cell, newCell.innerHTML);
    updateCell(cell, document.importNode(newCell, true));
  }
}

// Make the next update rewrite the cell of `control`, whose value may differ from the served one.
export function invalidateCell(control) {
  servedHtmlByCell.delete(control.closest("td"));
}

// A field is modified in place, so that it retains the focus and the caret.
function updateCell(cell, newCell) {
  const [field, newField] = [cell, newCell].map((parent) => parent.querySelector("select, input"));
  if (!field || !newField) {
    const hadFocus = cell.contains(document.activeElement);
    cell.replaceChildren(...newCell.childNodes);
    if (hadFocus) (cell.querySelector("a, button") ?? cell.closest("tbody").querySelector("select")).focus({ preventScroll: true });
    return;
  }
  const { value } = newField;
  field.className = newField.className;
  if (field.matches("select")) field.replaceChildren(...newField.childNodes);
  else field.defaultValue = value;
  if (field.value !== value) field.value = value;
}
