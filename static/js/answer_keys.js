// Keyboard navigation between answer inputs, and insertion of special letters.

const forms = [...document.querySelectorAll("[data-save]")];
const letterButtons = [...document.querySelectorAll("[data-letter]")];
const speakerInput = document.getElementById("speaker");

const findFirstEmptyInput = () => (forms.find((form) => !form.elements.answer.value) ?? forms[0])?.elements.answer;
let activeInput = findFirstEmptyInput();

function insertLetter(letter) {
  activeInput.setRangeText(letter, activeInput.selectionStart, activeInput.selectionEnd, "end");
  activeInput.dispatchEvent(new Event("input", { bubbles: true }));
  activeInput.focus();
}

function handleKeydown(event, formIndex) {
  if (event.isComposing) return;
  const offset = { Enter: event.shiftKey ? -1 : 1, ArrowDown: 1, ArrowUp: -1 }[event.key];
  // AltGr is reported as Ctrl+Alt, and belongs to the keyboard layout.
  const letterButton = event.altKey && !event.ctrlKey && letterButtons[event.code.match(/^Digit([1-9])$/)?.[1] - 1];
  if (!offset && !letterButton) return;
  event.preventDefault();
  if (letterButton) return insertLetter(letterButton.dataset.letter);
  forms[formIndex].requestSubmit();
  forms[formIndex + offset]?.elements.answer.focus();
}

forms.forEach((form, index) => {
  form.addEventListener("keydown", (event) => handleKeydown(event, index));
  form.addEventListener("focusin", ({ target }) => (activeInput = target));
});

for (const button of letterButtons) {
  button.addEventListener("mousedown", (event) => event.preventDefault());
  button.addEventListener("click", () => insertLetter(button.dataset.letter));
}

speakerInput.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing) return;
  speakerInput.blur();
  findFirstEmptyInput()?.focus();
});

(speakerInput.value ? activeInput : speakerInput)?.focus();
