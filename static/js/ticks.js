// A `data-tick-all` checkbox checks or unchecks every checkbox in its table.

document.addEventListener("change", ({ target }) => {
  if (target.dataset.tickAll === undefined) return;
  for (const checkbox of target.closest("table").querySelectorAll("[type=checkbox]")) checkbox.checked = target.checked;
});
