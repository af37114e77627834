// The matrix is one stop for the Tab key, and arrow keys move within it.
"use strict";

{
  const steps = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

  function oneStop() {
    document.querySelectorAll(".matrix td a").forEach((link, place) => (link.tabIndex = place ? -1 : 0));
  }

  document.addEventListener("keydown", (event) => {
    const step = steps[event.key];
    if (!step || event.altKey || !event.target.matches(".matrix td a")) return;
    event.preventDefault();
    const start = event.target.parentElement;
    const { rows } = start.closest("table");
    const linkAt = (distance) =>
      rows[start.parentElement.rowIndex + distance * step[0]]?.cells[start.cellIndex + distance * step[1]]?.querySelector("td > a");
    // The diagonal has no link, and is stepped over.
    const next = linkAt(1) ?? linkAt(2);
    if (!next) return;
    event.target.tabIndex = -1;
    next.tabIndex = 0;
    next.focus();
  });

  oneStop();
  document.addEventListener("htmx:after:settle", oneStop);
}
