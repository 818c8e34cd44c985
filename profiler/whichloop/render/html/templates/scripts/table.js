// A table that searches and sorts all its rows, and draws them a page at a time.
// A column has a header, a width, value(row), and optionally cell(row), class and numeric.

class Table {
  static PAGE = 100;

  constructor(section) {
    this.search = section.querySelector("[type=search]");
    this.search.addEventListener("input", () => this.arrange());
    this.box = element("div", { class: "rows", tabindex: 0, onscroll: () => this.onScroll() });
    this.count = element("p", { class: "count quiet", "aria-live": "polite" });
    section.querySelector(".table").append(this.box, this.count);
  }

  // The order is kept while `name` stays the same.
  show(name, columns, rows, classOf = () => null) {
    if (name !== this.name) this.order = { header: columns[1].header, descending: true };
    Object.assign(this, { name, columns, rows, classOf, texts: null });
    this.body = element("tbody");
    this.headers = columns.map((column) => this.header(column));
    const head = element("thead", {}, element("tr", {}, ...this.headers));
    this.box.replaceChildren(element("table", {}, head, this.body));
    this.arrange();
  }

  header(column) {
    const { header, width, numeric } = column;
    const onclick = () => {
      const again = this.order.header === header;
      this.order = { header, descending: again ? !this.order.descending : Boolean(numeric) };
      this.arrange();
    };
    const label = column.value ? element("button", { type: "button", onclick }, header) : header;
    // A width that mixes units is ignored in a table, so a name's is worked out here.
    const pixels =
      column === this.columns[0] ? Math.min(width, 0.42 * this.box.clientWidth) : width;
    return element("th", { class: numeric && "number", style: `width:${pixels}px` }, label);
  }

  matching() {
    const words = this.search.value.toLowerCase().split(" ").filter(Boolean);
    if (!words.length) return this.rows;
    const textual = this.columns.filter((column) => column.value && !column.numeric);
    this.texts ??= this.rows.map((row) =>
      textual
        .map((each) => each.value(row))
        .join("\n")
        .toLowerCase(),
    );
    return this.rows.filter((_, i) => words.every((word) => this.texts[i].includes(word)));
  }

  arrange() {
    const column =
      this.columns.find((each) => each.header === this.order.header) ?? this.columns[1];
    const compare = column.numeric ? (a, b) => a - b : naturalOrder;
    const sign = this.order.descending ? -1 : 1;
    const keyed = this.matching().map((row) => [column.value(row), row]);
    this.shown = keyed.sort((a, b) => sign * compare(a[0], b[0])).map(([, row]) => row);
    for (const header of this.headers) header.removeAttribute("aria-sort");
    const direction = this.order.descending ? "descending" : "ascending";
    this.headers[this.columns.indexOf(column)].setAttribute("aria-sort", direction);
    this.body.replaceChildren();
    this.box.scrollTop = 0;
    this.addPage();
  }

  onScroll() {
    const { scrollTop, scrollHeight, clientHeight } = this.box;
    const isNearEnd = scrollTop + 2 * clientHeight > scrollHeight;
    if (isNearEnd && this.body.rows.length < this.shown.length) this.addPage();
  }

  addPage() {
    const drawn = this.body.rows.length;
    for (const row of this.shown.slice(drawn, drawn + Table.PAGE)) {
      const cells = this.columns.map((column) => this.cell(column, row));
      this.body.append(element("tr", { class: this.classOf(row) }, ...cells));
    }
    const all = counted(this.rows.length, "row");
    this.count.textContent =
      this.shown.length < this.rows.length ? `${grouped(this.shown.length)} of ${all}` : all;
  }

  cell(column, row) {
    const title = column.value && !column.numeric ? column.value(row) : null;
    const content = (column.cell ?? column.value)(row);
    return element("td", { class: column.numeric ? "number" : column.class, title }, content);
  }
}

// A column of figures, in which zero is left blank.
function figures(header, width, value, format) {
  return {
    header,
    width,
    value,
    numeric: true,
    cell: (row) => (value(row) ? format(value(row)) : ""),
  };
}
