// The listing of one file, beside the list of all. It opens at the costliest line.

const sourceView = {
  HOT_LINES: 5,
  code: find("#listing .code"),

  show(wanted) {
    const chosen = filters.members();
    const ranked = totalsOf(chosen, members.line, members.libraryLine);
    this.totals = new Map(ranked.map((each) => [each.key, each]));
    this.whole = sum(chosen, (each) => members.ms[each]);
    const first = ranked.find(({ key }) => lines[key].file.own) ?? ranked[0];
    const id = lines[wanted] ? Number(wanted) : first?.key;
    const file = lines[id]?.file;
    const inFile = ranked.filter(({ key }) => lines[key].file === file);
    this.showFiles(ranked, file, inFile);
    fill(find("#listing h2"), file ? [file.name, element("small", { title: file.path }, file.path)] : ["No line took time."]);
    const state = JSON.stringify([file?.path, filters.chosen]);
    if (state !== this.state) this.showLines(file?.lines ?? [], inFile[0]?.ms);
    this.state = state;
    const row = this.rows.get(id);
    if (!row) return;
    for (const other of this.code.querySelectorAll("[aria-expanded=true]")) this.toggle(other);
    this.toggle(row);
    this.code.scrollTop = row.offsetTop - this.code.clientHeight / 4;
  },

  showFiles(ranked, current, inFile) {
    const files = new Map(); // to its time and its costliest line
    for (const { key, ms } of ranked) {
      const { file } = lines[key];
      if (!files.has(file)) files.set(file, { file, key, ms: 0 });
      files.get(file).ms += ms;
    }
    const link = (attributes, name, { key, ms }) =>
      element(
        "a",
        { href: `#source/${key}`, ...attributes },
        element("span", { class: "clip" }, name),
        quiet(`${percent(ms, this.whole)}%`),
      );
    const hot = inFile.slice(0, this.HOT_LINES).map((each) => link({ class: "hot" }, `line ${lines[each.key].number}`, each));
    const entry = (each) => [
      link({ title: each.file.path, "aria-current": each.file === current }, each.file.name, each),
      ...(each.file === current ? hot : []),
    ];
    const sorted = [...files.values()].sort((a, b) => b.ms - a.ms);
    const part = (title, own) => {
      const entries = sorted.filter((each) => each.file.own === own).flatMap(entry);
      return entries.length ? [element("h3", {}, title), ...entries] : [];
    };
    fill(find(".files"), [...part("Your code", true), ...part("Libraries", false)]);
  },

  showLines(listing, largest) {
    this.rows = new Map();
    const row = ([number, html, id], i) => {
      const total = this.totals.get(id);
      const figure = (text, classes = "number") => element("span", { class: classes }, text);
      const made = element(
        total ? "button" : "div",
        { class: i && listing[i - 1][0] !== number - 1 ? "line gap" : "line" },
        figure(total && milliseconds(total.ms)),
        figure(total && `${percent(total.ms, this.whole)}%`, "number quiet"),
        total ? total.bar(largest) : element("span"),
        figure(number, "number quiet"),
        codeOf(html),
      );
      if (!total) return made;
      Object.assign(made, { ariaExpanded: "false", onclick: () => this.toggle(made), total });
      this.rows.set(id, made);
      return made;
    };
    fill(this.code, listing.map(row));
  },

  toggle(row) {
    const opens = row.ariaExpanded === "false";
    row.ariaExpanded = String(opens);
    if (opens) row.after(lineDetails(row.total));
    else row.nextElementSibling.remove();
  },
};
