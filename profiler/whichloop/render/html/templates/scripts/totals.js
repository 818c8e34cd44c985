// The table of each grouping.

const totalsView = {
  table: new Table(find("#totals")),
  keys: [
    "line",
    "expression",
    "function",
    "call",
    "library_line",
    "op",
    "loop",
    "native",
    "region",
    "thread",
    "process",
  ],
  key: "line",

  show(key) {
    if (this.keys.includes(key)) this.key = key;
    showChoices(find("#totals"), "tables", this.keys, this.key);
    const grouping = members.groupings[this.key];
    const rows = totalsOf(filters.members(), grouping.rowOf);
    this.table.show(this.key, this.columns(grouping, rows), rows);
  },

  columns({ headers, rows: texts }, rows) {
    const { key } = this;
    const whole = sum(rows, (row) => row.ms);
    const [ofOps, ofLines] = [key === "op" || key === "loop", key.endsWith("line")];
    const lineOf = (row) => row.main(key === "library_line" ? members.libraryLine : members.line);
    const place = (row) => (lineOf(row) === null ? "" : placeOf(lineOf(row)));
    const link = (row, text) => (lineOf(row) === null ? (text ?? "") : lineLink(lineOf(row), text));
    const text = (header, i) => ({
      header,
      width: { source: 380, signature: 210, layout: 250, library: 260 }[header] ?? 110,
      class: (header === "source" || header === "expression") && "mono",
      value: (row) => texts[row.key][i],
    });
    const [name = text(key, 0), ...details] = headers.map(text);
    const leaf = (row) => leaves[row.main(members.leaf)];
    const part = (kind) => figures(`${kind} ms`, 96, (row) => row.msIn(kind), milliseconds);
    const ofPlaces = [
      { header: "mostly in", width: 260, value: (row) => describeLeaf(leaf(row)) },
      figures("op calls", 90, (row) => row.calls, grouped),
      ...(profile.sampled ? ["op", "native", "python", "waiting"].map(part) : []),
    ];
    return [
      {
        ...name,
        width: Math.min(
          40 + 7 * texts.reduce((most, [text]) => Math.max(most, text.length), 10),
          330,
        ),
        cell: ofLines ? (row) => link(row, name.value(row)) : name.value,
      },
      {
        ...figures(ofOps ? "self ms" : "ms", 84, (row) => row.ms, milliseconds),
        cell: (row) => milliseconds(row.ms),
      },
      figures(
        "%",
        56,
        (row) => row.ms,
        (ms) => percent(ms, whole),
      ),
      { header: "", width: 100, cell: (row) => row.bar(rows[0].ms) },
      rows.some((row) => row.helperMs) &&
        figures("helper ms", 90, (row) => row.helperMs, milliseconds),
      ofOps && figures("calls", 90, (row) => row.calls, grouped),
      ofOps &&
        figures(
          "ms/call",
          84,
          (row) => row.ms / row.calls,
          (ms) => ms.toFixed(4),
        ),
      key === "loop" &&
        figures(
          "ns/element",
          100,
          (row) => (row.elements ? (1e6 * row.ms) / row.elements : 0),
          (ns) => ns.toFixed(2),
        ),
      !ofLines && { header: "main line", width: 150, value: place, cell: (row) => link(row) },
      ...details,
      key === "op" && { header: "main loop", width: 360, value: (row) => leaf(row).how },
      ...(ofOps || key === "native" ? [] : ofPlaces),
    ].filter(Boolean);
  },
};
