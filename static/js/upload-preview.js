// Updates the preview in place as answers change. It uses fetch, as reading again may outlast htmx's timeout.
const { filled, parsed, refusalIn, whileReading } = await import(document.querySelector("[data-shared]").dataset.shared);

const current = () => document.getElementById("preview");
// Counts what the user does. An answer to an older state of the form would wipe out what was typed since.
let edits = 0;
let lastSent = 0;
let isSending = false;
let queue = Promise.resolve();
let released = Promise.resolve();

function say(text) {
  document.getElementById("preview-status").textContent = text;
}

// A fold is known by its id, or by the first field in it.
const foldKey = (fold) => fold.id || fold.querySelector("[name]")?.name;

function replace(fresh) {
  const old = current();
  const focused = document.activeElement;
  const top = focused.getBoundingClientRect().top;
  const wasOpen = new Set([...old.querySelectorAll("details[open]")].map(foldKey));
  for (const fold of fresh.querySelectorAll("details")) fold.open ||= wasOpen.has(foldKey(fold));
  const hadFocus = old.contains(focused);
  const foldOfSummary = focused.matches("summary") && foldKey(focused.parentElement);
  old.replaceWith(fresh);
  if (!hadFocus) return;
  const same = (each) =>
    foldOfSummary
      ? each.matches("summary") && foldKey(each.parentElement) === foldOfSummary
      : focused.id ? each.id === focused.id : each.name === focused.name && (each.name !== "action" || each.value === focused.value);
  const again = [...fresh.querySelectorAll("input, select, textarea, button, summary")].find(same);
  if (!again) return;
  again.focus({ preventScroll: true });
  if (focused.selectionStart != null) again.setSelectionRange?.(focused.selectionStart, focused.selectionEnd);
  // The run may have moved to another group. The field stays under the user's hand.
  scrollBy(0, again.getBoundingClientRect().top - top);
}

async function post(address, edit) {
  if (edit !== edits) return;
  const form = current();
  const words = form.dataset;
  say(words.updating);
  const show = ({ file, name }) => say(filled(words.readingFile, { number: file, name }));
  try {
    const sent = fetch(address, { method: "POST", body: new URLSearchParams(new FormData(form)) });
    const answer = await whileReading(words.progress, show, sent);
    const html = await answer.text();
    // Replacing a button between its press and its release would lose the click.
    await released;
    if (edit !== edits) return;
    const fresh = parsed(html).getElementById("preview");
    if (answer.redirected) return location.assign(answer.url);
    if (!fresh) return say(refusalIn(html) || words.broken);
    replace(fresh);
    history.replaceState(history.state, "", fresh.getAttribute("action"));
  } catch {
    if (edit === edits) say(words.broken);
  }
}

// One at a time, so that the server gets the answers in the order they were given.
function update(address = current().getAttribute("action")) {
  const edit = (lastSent = ++edits);
  isSending = true;
  queue = queue.then(() => post(address, edit)).then(() => (isSending &&= edit !== lastSent));
}

document.addEventListener("input", () => edits++);
document.addEventListener("change", ({ target }) => target.form === current() && update());
// Typing something and deleting it again is no change, but it made an answer out of date.
document.addEventListener("focusout", () => lastSent !== edits && update());
document.addEventListener("pointerdown", ({ target }) => {
  if (target.closest("select")) return;
  released = new Promise((resume) => {
    for (const end of ["pointerup", "pointercancel"]) addEventListener(end, () => setTimeout(resume), { once: true });
  });
});
document.addEventListener("submit", (event) => {
  if (event.target !== current()) return;
  if (event.submitter?.name === "action") {
    lastSent = ++edits;
    return say(event.submitter.value === "save" ? current().dataset.saving : "");
  }
  event.preventDefault();
  // A button that gives an answer must stay in the form, as a later update may be sent in place of this one.
  const { name, value } = event.submitter ?? {};
  if (name) current().append(Object.assign(document.createElement("input"), { type: "hidden", name, value }));
  const address = event.submitter?.getAttribute("formaction") ?? undefined;
  // Enter in a field fires `change` first, which is sending the form already.
  if (name || address || !isSending || lastSent !== edits) update(address);
});
