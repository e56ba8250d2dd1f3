// Copies the response from a `data-copy` URL to the clipboard, and plays the audio at a `data-play` URL.

import { clearErrors, showError } from "./forms.js";

const COPY_ERROR_MESSAGE =
  "Nothing was copied. Check that Paraquest is running, and that the browser lets it use the clipboard.";
const PLAYBACK_ERROR_MESSAGE =
  "The recording could not be played. If Paraquest is running, attach it again as WAV or MP3.";
const CONFIRMATION_DURATION_MS = 1500;

const player = new Audio();

async function copyExample(button) {
  const response = await fetch(button.dataset.copy);
  if (!response.ok) throw new Error(response.statusText);
  const text = await response.text();
  const mediaTypes = ["text/plain"];
  if (response.headers.get("content-type").startsWith("text/html")) mediaTypes.push("text/html");
  const blobs = mediaTypes.map((type) => [type, new Blob([text], { type })]);
  await navigator.clipboard.write([new ClipboardItem(Object.fromEntries(blobs))]);
  button.dataset.done = "";
  setTimeout(() => delete button.dataset.done, CONFIRMATION_DURATION_MS);
}

document.addEventListener("click", ({ target }) => {
  if (!target.dataset.copy && !target.dataset.play) return;
  clearErrors();
  const reportError = (message) => showError(target.closest("p"), message);
  if (target.dataset.copy) return copyExample(target).catch(() => reportError(COPY_ERROR_MESSAGE));
  // The URL has a media fragment, so the browser stops playback at the end of the unit.
  player.src = target.dataset.play;
  player.play().catch(({ name }) => name === "AbortError" || reportError(PLAYBACK_ERROR_MESSAGE));
});
