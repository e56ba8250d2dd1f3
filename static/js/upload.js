// Uploads dropped or selected files, and shows the progress of their transfer and then of their import.

import { clearErrors, parseErrorMessage, showError } from "./forms.js";
import { parseHtml, updateLiveRegions } from "./refresh.js";

const MAX_FILE_BYTES = 200e6;
// The server's limit of 1 GB, less a margin for the multipart headers.
const MAX_UPLOAD_BYTES = 990e6;
const POLL_INTERVAL_MS = 250;

const form = document.getElementById("upload");
const statusElement = form.querySelector("[role=status]");
const [progressLabel, progressBar] = statusElement.children;
let uploadQueue = Promise.resolve();

// The page links to a paradigm once the project has one.
const hasParadigm = () => Boolean(document.querySelector("#texts a[href$='/paradigm']"));

// A falsy `fraction` makes the bar indeterminate, since the import of one large file reports no progress.
function showProgress(label, fraction) {
  statusElement.hidden = false;
  progressLabel.textContent = label;
  if (fraction) progressBar.value = fraction;
  else progressBar.removeAttribute("value");
}

function showImportProgress(importedCount, fileCount) {
  if (!importedCount) showProgress("Reading", 0);
  else if (importedCount < fileCount) showProgress(`Files read: ${importedCount}`, importedCount / fileCount);
  else showProgress(`Files read: ${importedCount}. Finding the verbs`, 0);
}

// Resolve to the completed XMLHttpRequest. Unlike fetch, it reports upload progress.
function postWithProgress(body, fileCount) {
  return new Promise((resolve) => {
    const request = new XMLHttpRequest();
    request.upload.onprogress = ({ loaded, total }) => showProgress("Copying", loaded / total);
    request.upload.onload = async () => {
      while (request.readyState !== XMLHttpRequest.DONE) {
        const importedCount = await (await fetch(form.dataset.progress)).json();
        if (request.readyState !== XMLHttpRequest.DONE) showImportProgress(importedCount, fileCount);
        await sleep(POLL_INTERVAL_MS);
      }
    };
    request.onloadend = () => resolve(request);
    request.open("POST", form.action);
    request.send(body);
  });
}

const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

const isMedia = (file) => /^(audio|video|image)\//.test(file.type);

// Return the recordings in `files` that fit into one upload beside the other files, audio first.
function selectRecordings(files) {
  let totalBytes = files.reduce((sum, file) => sum + (isMedia(file) ? 0 : file.size), 0);
  const recordings = new Set();
  for (const typePattern of [/^audio\//, /^video\/(mp4|webm)/]) {
    for (const file of files.filter(({ type }) => typePattern.test(type))) {
      if (totalBytes + file.size > MAX_UPLOAD_BYTES) continue;
      totalBytes += file.size;
      recordings.add(file);
    }
  }
  return recordings;
}

// `files` is an array of [relative path, File] pairs.
async function uploadFiles(files) {
  clearErrors();
  const body = new FormData(form);
  body.delete("files");
  const recordings = selectRecordings(files.map(([, file]) => file));
  for (const [path, file] of files) {
    // Of any other media file, only the name is sent, for the import report.
    if (isMedia(file)) body.append("files", recordings.has(file) ? file : new Blob(), path);
    else if (file.size <= MAX_FILE_BYTES) body.append("files", file, path);
    else showError(form, `${path} is over the limit of 200 MB a file. Split it, and add the parts.`);
  }
  if (!body.has("files")) return;
  showProgress("Copying", 0);
  const { status, responseText } = await postWithProgress(body, files.length);
  statusElement.hidden = true;
  form.reset();
  if (status === 200) updateLiveRegions(parseHtml(responseText));
  else showError(form, parseErrorMessage(responseText) || "The files did not arrive. Is Paraquest still running?");
}

// The first glossed texts lead to the Labels page, unless an error is to be read here.
async function enqueueUpload(files) {
  const hadParadigm = hasParadigm();
  const upload = (uploadQueue = uploadQueue.then(() => uploadFiles(files)));
  await upload;
  const hasError = document.querySelector("main .notice.error");
  if (upload === uploadQueue && !hadParadigm && hasParadigm() && !hasError) location.assign("labels?imported=1");
}

// Return the [relative path, File] pair of every file under the FileSystemEntry `entry`.
async function collectFiles(entry) {
  if (entry.isFile) return [[entry.fullPath.slice(1), await new Promise((resolve) => entry.file(resolve))]];
  const reader = entry.createReader();
  const files = [];
  // readEntries returns at most 100 entries per call, and an empty batch at the end.
  for (let batch; (batch = await new Promise((resolve) => reader.readEntries(resolve))).length; ) {
    files.push(...(await Promise.all(batch.map(collectFiles))).flat());
  }
  return files;
}

form.addEventListener("change", ({ target }) => {
  if (target.files) enqueueUpload([...target.files].map((file) => [file.webkitRelativePath || file.name, file]));
});

document.addEventListener("dragover", (event) => {
  event.preventDefault();
  document.body.classList.add("dragging");
});

document.addEventListener("dragleave", () => document.body.classList.remove("dragging"));

document.addEventListener("drop", async (event) => {
  event.preventDefault();
  document.body.classList.remove("dragging");
  const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
  const fileGroups = items.map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry?.isDirectory ? collectFiles(entry) : [[file.name, file]];
  });
  const files = (await Promise.all(fileGroups)).flat();
  enqueueUpload(files.sort(([pathA], [pathB]) => pathA.localeCompare(pathB, "en", { numeric: true })));
});
