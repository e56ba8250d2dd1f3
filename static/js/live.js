// Polls the worker's status, and refreshes the page when the project's data version changes.

import { parseHtml, refreshPage } from "./refresh.js";

const POLL_INTERVAL_MS = 700;

const statusBar = document.getElementById("activity");
const main = document.querySelector("main");
let displayedContent = "";

function showMessage(message) {
  displayedContent = statusBar.textContent = message;
}

async function updateStatus() {
  const response = await fetch(statusBar.dataset.source);
  if (response.status === 401) return showMessage("You are signed out. Reload this page to sign in.");
  if (!response.ok) throw new Error(response.statusText);
  const html = await response.text();
  const status = parseHtml(html).body.firstElementChild;
  if (html !== displayedContent) statusBar.replaceChildren(status);
  displayedContent = html;
  if (main.dataset.version && status.dataset.version !== main.dataset.version) await refreshPage();
}

async function pollStatus() {
  try {
    if (!document.hidden) await updateStatus();
  } catch {
    showMessage("Paraquest is not answering. Start it again, and this page will carry on.");
  }
  setTimeout(pollStatus, POLL_INTERVAL_MS);
}

pollStatus();
