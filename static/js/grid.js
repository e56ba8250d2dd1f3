// Selects a paradigm cell by mouse or keyboard, shows its details beside the grid, and stores it in the URL.

// [row, column] offsets by key.
const ARROW_OFFSETS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };
const getSelectedCell = () => new URLSearchParams(location.search).get("cell");

// Highlight the elements of the selected cell, and return the first of them.
function highlightSelection() {
  for (const element of document.querySelectorAll(".chosen")) element.classList.remove("chosen");
  const elements = document.querySelectorAll(`[data-cell="${CSS.escape(getSelectedCell() ?? "\0")}"]`);
  for (const element of elements) element.classList.add("chosen");
  return elements[0];
}

// A null `cell` clears the selection.
async function selectCell(cell) {
  const url = new URL(location);
  url.searchParams.delete("cell");
  if (cell !== null) url.searchParams.set("cell", cell);
  history.replaceState(null, "", url);
  highlightSelection();
  const html = cell === null ? "" : await (await fetch(`${url.pathname}/cell${url.search}`)).text();
  if (cell === getSelectedCell()) document.getElementById("cell").innerHTML = html;
}

// Return the <td> at each [row][column] of `table`. One with a rowspan or colspan appears at every position it spans.
function buildCellMatrix(table) {
  const rows = [...table.tBodies[0].rows];
  const matrix = rows.map(() => []);
  rows.forEach((row, rowIndex) => {
    let columnIndex = 0;
    for (const element of row.querySelectorAll("td")) {
      while (matrix[rowIndex][columnIndex]) columnIndex++;
      for (let rowOffset = 0; rowOffset < element.rowSpan; rowOffset++) {
        for (let columnOffset = 0; columnOffset < element.colSpan; columnOffset++) {
          matrix[rowIndex + rowOffset][columnIndex + columnOffset] = element;
        }
      }
    }
  });
  return matrix;
}

// Return the <td> adjacent to `element`: `element` itself at the table's edge, and the first <td> if it is null.
function findNeighbor(table, element, [rowOffset, columnOffset]) {
  const matrix = buildCellMatrix(table);
  if (!element) return matrix[0][0];
  let rowIndex = matrix.findIndex((row) => row.includes(element));
  let columnIndex = matrix[rowIndex].indexOf(element);
  while (matrix[rowIndex]?.[columnIndex] === element) {
    rowIndex += rowOffset;
    columnIndex += columnOffset;
  }
  return matrix[rowIndex]?.[columnIndex] ?? element;
}

function focusCell(element) {
  element.tabIndex = -1;
  element.focus();
}

document.addEventListener("click", ({ target }) => {
  const element = target.closest("[data-cell]");
  if (element) focusCell(element);
  if (element || target.closest("[data-close]")) selectCell(element?.dataset.cell ?? null);
});

document.addEventListener("keydown", (event) => {
  const [table, element] = [event.target.closest(".grid"), event.target.closest("td")];
  if (event.key === "Escape") selectCell(null);
  else if (table && event.key in ARROW_OFFSETS) focusCell(findNeighbor(table, element, ARROW_OFFSETS[event.key]));
  else if (event.key === "Enter" && element?.dataset.cell !== undefined) selectCell(element.dataset.cell);
  else return;
  event.preventDefault();
});

document.addEventListener("refreshed", highlightSelection);
highlightSelection()?.scrollIntoView({ block: "center", inline: "center" });
