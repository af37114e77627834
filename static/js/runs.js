// Ticking runs in the list: one box for all, a count, and buttons that wait for as many ticks as they need.
"use strict";

function countTicks() {
  const form = document.querySelector("form[data-tick-many]");
  if (!form) return;
  const boxes = form.querySelectorAll("input[name=run]");
  const ticked = [...boxes].filter((box) => box.checked).length;
  const all = form.querySelector("[data-tick-all]");
  all.hidden = false;
  all.checked = ticked === boxes.length;
  all.indeterminate = ticked > 0 && !all.checked;
  form.querySelector("[data-ticked]").value = ticked;
  for (const button of form.querySelectorAll("[data-least]")) {
    button.disabled = ticked < button.dataset.least || ticked > (button.dataset.most ?? Infinity);
  }
}

document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-tick-all]")) {
    for (const box of target.form.querySelectorAll("input[name=run]")) box.checked = target.checked;
  }
  countTicks();
});
addEventListener("pageshow", countTicks);
document.addEventListener("htmx:after:settle", countTicks);
