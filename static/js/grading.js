// A key presses the button or link whose data-key names it. By the key's place, so a Korean layout works too.
"use strict";

document.addEventListener("keydown", (event) => {
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input")) return;
  const key = /^(Digit|Numpad|Key)(\w)$/.exec(event.code)?.[2].toLowerCase() ?? event.key;
  const control = [...document.querySelectorAll("[data-key]")].find((each) => each.dataset.key === key);
  if (!control) return;
  event.preventDefault();
  control.click();
});
