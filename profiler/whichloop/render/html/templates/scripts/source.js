// The listing of one file, beside the list of all. It opens at the costliest line.

const sourceView = {
  HOT_LINES: 5,
  BLOCK: 100,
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
    fill(
      find("#listing h2"),
      file
        ? [file.name, element("small", { title: file.path }, file.path)]
        : ["No line took time."],
    );
    const state = JSON.stringify([file?.path, filters.chosen]);
    if (state !== this.state) this.showLines(file?.lines ?? [], inFile[0]?.ms);
    this.state = state;
    const block = Math.floor(file?.lines.findIndex((line) => line[2] === id) / this.BLOCK);
    for (const near of [block - 1, block]) this.blocks[near]?.draw();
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
    const hot = inFile
      .slice(0, this.HOT_LINES)
      .map((each) => link({ class: "hot" }, `line ${lines[each.key].number}`, each));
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

  // The lines are drawn a block at a time, as each comes into view.
  showLines(listing, largest) {
    this.rows = new Map();
    this.observer?.disconnect();
    const onSeen = (entries) =>
      entries.forEach((each) => each.isIntersecting && each.target.draw());
    this.observer = new IntersectionObserver(onSeen, { root: this.code, rootMargin: "100%" });
    this.blocks = [];
    for (let start = 0; start < listing.length; start += this.BLOCK) {
      const part = listing.slice(start, start + this.BLOCK);
      const block = element("div", { style: `min-height:${22 * part.length}px` });
      block.draw = () => {
        if (block.firstChild) return;
        fill(
          block,
          part.map((line, i) => this.row(line, listing[start + i - 1]?.[0], largest)),
        );
      };
      this.blocks.push(block);
      this.observer.observe(block);
    }
    fill(this.code, this.blocks);
  },

  row([number, tokens, id], previous, largest) {
    const total = this.totals.get(id);
    const figure = (text, classes = "number") => element("span", { class: classes }, text);
    const row = element(
      total ? "button" : "div",
      { class: previous < number - 1 ? "line gap" : "line" },
      figure(total && milliseconds(total.ms)),
      figure(total && `${percent(total.ms, this.whole)}%`, "number quiet"),
      total ? total.bar(largest) : element("span"),
      figure(number, "number quiet"),
      codeOf(tokens),
    );
    if (!total) return row;
    this.rows.set(id, row);
    return Object.assign(row, { ariaExpanded: "false", onclick: () => this.toggle(row), total });
  },

  toggle(row) {
    const opens = row.ariaExpanded === "false";
    row.ariaExpanded = String(opens);
    if (opens) row.after(lineDetails(row.total));
    else row.nextElementSibling.remove();
  },
};
