// The table of a comparison.

const changesView = profile.changes && {
  table: new Table(find("#changes")),
  keys: ["line", "function", "call", "region", "op", "loop"],
  key: "line",

  show(key) {
    if (this.keys.includes(key)) this.key = key;
    showChoices(find("#changes"), "comparison", this.keys, this.key);
    const rows = profile.changes[this.key].map(
      ([name, line, source, before, after, oldCalls, calls, loop, changed]) => ({
        name,
        line,
        source,
        before,
        after,
        oldCalls,
        calls,
        loop,
        changed,
      }),
    );
    this.table.show(this.key, this.columns(), rows, (row) => row.changed && "marked");
  },

  columns() {
    const signed = (ms) =>
      element(
        "span",
        { class: ms > 0 ? "gain" : "loss" },
        (ms > 0 ? "" : "\u2212") + milliseconds(Math.abs(ms)),
      );
    const calls = (row) =>
      row.calls === row.oldCalls
        ? row.calls
          ? grouped(row.calls)
          : ""
        : `${grouped(row.oldCalls)} \u2192 ${grouped(row.calls)}`;
    const detail = { line: "source", function: "file" }[this.key];
    return [
      {
        header: this.key === "loop" ? "op" : this.key,
        width: 170,
        value: (row) => row.name,
        cell: (row) => (row.line === null ? row.name : lineLink(row.line, row.name)),
      },
      figures("saved ms", 96, (row) => row.before - row.after, signed),
      figures("before ms", 96, (row) => row.before, milliseconds),
      figures("after ms", 86, (row) => row.after, milliseconds),
      figures(
        "speed-up",
        90,
        (row) => (row.after ? row.before / row.after : 0),
        (ratio) => `${ratio.toFixed(2)}x`,
      ),
      detail && {
        header: detail,
        width: 300,
        class: detail === "source" && "mono",
        value: (row) => row.source,
      },
      { header: "op calls", width: 120, numeric: true, value: (row) => row.calls, cell: calls },
      { header: "loop", width: 340, value: (row) => row.loop.replace(" => ", " \u2192 ") },
    ].filter(Boolean);
  },
};
