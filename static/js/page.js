// Small conveniences. Every page works without them.
"use strict";

// In a form marked data-tick-two, a third tick replaces the oldest, and the button waits for two.
function limitTicks(form, box) {
  const ticked = [...form.querySelectorAll(".tick :checked")];
  if (box?.checked) box.dataset.tickedAt = performance.now();
  ticked.sort((a, b) => (b.dataset.tickedAt ?? 0) - (a.dataset.tickedAt ?? 0));
  for (const extra of ticked.slice(2)) extra.checked = false;
  form.querySelector(".dock button").disabled = ticked.length < 2;
}

function prepare() {
  document.querySelectorAll("form[data-tick-two]").forEach((form) => limitTicks(form));
  document.querySelectorAll("[data-copy]").forEach((button) => (button.hidden = !navigator.clipboard));
  document.querySelectorAll("[data-tick-all], [data-back]").forEach((each) => (each.hidden = false));
}

document.addEventListener("change", ({ target }) => {
  if (target.matches(".tick *") && target.form?.matches("[data-tick-two]")) limitTicks(target.form, target);
  // A box in a table's head ticks all its rows.
  if (target.matches("[data-tick-all]")) {
    for (const box of target.closest("table").querySelectorAll("[type=checkbox]")) box.checked = target.checked;
  }
});

// A date field reports the year 2 while 2026 is being typed.
document.addEventListener("change", (event) => event.target.type === "date" && !event.target.validity.valid && event.stopPropagation(), true);

// <button data-copy="ID" data-done="Copied" hidden> copies the text of the element with that id.
async function copy(button) {
  const source = document.getElementById(button.dataset.copy);
  await navigator.clipboard.writeText(source.value ?? source.textContent);
  button.dataset.label ??= button.textContent;
  button.textContent = button.dataset.done;
  setTimeout(() => (button.textContent = button.dataset.label), 1500);
}

document.addEventListener("click", ({ target }) => {
  if (target.matches("[data-copy]")) copy(target);
  if (target.matches("[data-back]")) history.back();
  // The footer is outside what htmx replaces, so its links may name an earlier address.
  if (target.matches("[data-language]") && target.pathname === location.pathname) {
    const address = new URL(location);
    address.searchParams.set("lang", target.dataset.language);
    target.href = address;
  }
  for (const menu of document.querySelectorAll("details.menu[open]")) menu.open = menu.contains(target);
});

document.addEventListener("keydown", ({ key }) => {
  const menu = document.querySelector("details.menu[open]");
  if (key === "Escape" && menu) {
    menu.open = false;
    menu.querySelector("summary").focus();
  }
});

// A double click must not send a form twice. After a while it may be sent again, as a download leaves the page open.
const AGAIN_AFTER = 3000;
let sent = new WeakMap();
addEventListener("submit", (event) => {
  const method = event.submitter?.getAttribute("formmethod") ?? event.target.getAttribute("method");
  if (event.defaultPrevented || method !== "post") return;
  if (event.timeStamp - sent.get(event.target) < AGAIN_AFTER) event.preventDefault();
  else sent.set(event.target, event.timeStamp);
});
addEventListener("pageshow", () => (sent = new WeakMap()));

// A control whose change did not arrive goes back to what the page still shows.
document.addEventListener("htmx:error", ({ target }) => {
  if (target.matches?.("form.controls")) target.reset();
  document.querySelector(".outcome")?.remove();
  const note = Object.assign(document.createElement("p"), { className: "notice outcome", role: "alert" });
  note.textContent = document.body.dataset.unanswered;
  document.getElementById("main").prepend(note);
});

addEventListener("pageshow", prepare);
document.addEventListener("htmx:after:settle", prepare);
