// Drag and drop, and progress. It uses XMLHttpRequest, as neither fetch nor htmx tells how much was sent.
const { filled, refusalIn, whileReading } = await import(document.querySelector("[data-shared]").dataset.shared);

const MEGABYTE = 1024 ** 2;
const form = document.getElementById("upload-files");
const words = form.dataset;
const zone = form.querySelector(".upload-drop");
const panel = form.querySelector(".upload-progress");
const bar = panel.querySelector("progress");
const problem = document.getElementById("upload-error");
const retry = document.getElementById("upload-send");
// Each is [path, file]. They are kept, so that a failed upload can be sent again.
let chosen = [];
let running = null;

function showProgress(text, share) {
  document.getElementById("upload-status").textContent = text;
  if (share === undefined) bar.removeAttribute("value");
  else bar.value = share;
}

function setRunning(controller, message = "") {
  running = controller;
  panel.hidden = !running;
  form.querySelector(".upload-pickers").hidden = Boolean(running);
  retry.hidden = Boolean(running) || !message || !chosen.length;
  problem.textContent = message;
  problem.hidden = !message;
}

function transmit(signal) {
  const body = new FormData();
  for (const [path, file] of chosen) body.append("files", file, path);
  const megabytes = (bytes) => (bytes / MEGABYTE).toFixed(1);
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("POST", form.action);
    request.setRequestHeader("Accept", "application/json");
    request.upload.onprogress = ({ loaded, total }) =>
      showProgress(filled(words.sending, { sent: megabytes(loaded), size: megabytes(total) }), loaded / (total || 1));
    request.onloadend = () =>
      request.status === 201 ? resolve(JSON.parse(request.response).preview) : reject(refusalIn(request.response));
    signal.onabort = () => request.abort();
    request.send(body);
  });
}

async function read(preview, signal) {
  showProgress(words.reading);
  const show = ({ file, files, name }) =>
    showProgress(filled(words.readingFile, { number: file, name }), files > 1 && file <= files ? (file - 1) / files : undefined);
  // If a proxy gives up waiting, the server reads on, and the preview's page has the result.
  const answer = await whileReading(`${preview}/progress`, show, fetch(preview, { signal }).catch(() => null));
  const refusal = answer && !answer.ok && refusalIn(await answer.text());
  if (refusal || signal.aborted) throw refusal;
}

async function send(files) {
  if (running) return;
  const bytes = files.reduce((sum, [, file]) => sum + file.size, 0);
  const tooMuch = files.length > words.mostFiles || bytes > words.mostBytes;
  chosen = tooMuch ? [] : files;
  if (!chosen.length) return setRunning(null, tooMuch ? words.tooMuch : words.nothing);
  setRunning(new AbortController());
  const { signal } = running;
  try {
    const preview = await transmit(signal);
    await read(preview, signal);
    location.assign(preview);
  } catch (refusal) {
    setRunning(null, signal.aborted ? "" : (typeof refusal === "string" && refusal) || words.broken);
  }
}

async function collect(entry, found) {
  if (entry.isFile) return found.push([entry.fullPath.slice(1), await new Promise(entry.file.bind(entry))]);
  const reader = entry.createReader();
  // A folder is listed a hundred entries at a time.
  for (let batch; (batch = await new Promise(reader.readEntries.bind(reader))).length; ) {
    for (const each of batch) if (found.length <= words.mostFiles && each.name !== ".git") await collect(each, found);
  }
}

async function dropped({ items }) {
  // The items are gone after the first await.
  const all = [...items].filter(({ kind }) => kind === "file").map((item) => [item.webkitGetAsEntry(), item.getAsFile()]);
  const found = [];
  for (const [entry, file] of all) {
    if (entry?.isDirectory) await collect(entry, found);
    else found.push([file.name, file]);
  }
  return found;
}

function picked() {
  const files = [...form.querySelectorAll("[type=file]")].flatMap((picker) => [...picker.files]);
  form.reset();
  return files.map((file) => [file.webkitRelativePath || file.name, file]);
}

form.addEventListener("change", () => send(picked()));
form.addEventListener("submit", (event) => {
  event.preventDefault();
  send(chosen);
});
document.getElementById("upload-cancel").addEventListener("click", () => running.abort());
// A drop that misses the frame would otherwise open the file in place of this page.
addEventListener("dragover", (event) => {
  event.preventDefault();
  zone.classList.add("over");
});
addEventListener("dragleave", ({ relatedTarget }) => relatedTarget || zone.classList.remove("over"));
addEventListener("drop", (event) => {
  event.preventDefault();
  zone.classList.remove("over");
  dropped(event.dataTransfer).then(send, () => setRunning(null, words.broken));
});
addEventListener("pageshow", ({ persisted }) => persisted && setRunning(null));

form.classList.add("scripted");
form.querySelector("[data-with-script]").hidden = false;
retry.hidden = true;
retry.textContent = words.again;
// Files may have been chosen before this script arrived.
const early = picked();
if (early.length) send(early);
