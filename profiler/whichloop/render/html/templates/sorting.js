"use strict";
for (const header of document.querySelectorAll(".sortable th")) {
  header.addEventListener("click", () => {
    const numeric = header.classList.contains("number");
    const sorted = header.getAttribute("aria-sort");
    const descending = sorted ? sorted === "ascending" : numeric;
    for (const other of header.parentNode.cells) other.removeAttribute("aria-sort");
    header.setAttribute("aria-sort", descending ? "descending" : "ascending");

    const body = header.closest("table").tBodies[0];
    const cell = (row) => row.cells[header.cellIndex];
    const order = numeric
      ? (a, b) => cell(a).dataset.value - cell(b).dataset.value
      : (a, b) => cell(a).textContent.localeCompare(cell(b).textContent);
    body.append(...[...body.rows].sort((a, b) => (descending ? order(b, a) : order(a, b))));
  });
}
