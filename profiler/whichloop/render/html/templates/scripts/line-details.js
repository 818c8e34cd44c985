// What a line of source opens to: what ran, the library lines beneath it, and its advice.

function lineDetails(total) {
  const [FEWEST, MOST] = [3, 8];
  const id = total.key;
  const part = (each, ...what) =>
    element(
      "div",
      { class: "part" },
      element("span", { class: "number" }, `${milliseconds(each.ms)} ms`),
      element("span", {}, ...what),
    );
  const list = (title, totals, describe) => {
    const shown = totals
      .slice(0, MOST)
      .filter((each, i) => i < FEWEST || each.ms >= 0.01 * total.ms);
    const rest = totals.slice(shown.length);
    return [
      totals.length > 0 && element("h3", {}, title),
      ...shown.map((each) => part(each, ...describe(each))),
      rest.length > 0 &&
        part({ ms: sum(rest, (each) => each.ms) }, quiet(`in ${grouped(rest.length)} more`)),
    ];
  };
  const leaf = ({ key, calls, helperMs }) => {
    const { name, how, colour } = leaves[key];
    const remarks = [
      how,
      calls && counted(calls, "call"),
      helperMs && `${milliseconds(helperMs)} ms in helper threads`,
    ];
    return [swatch(colour), name, " ", quiet(remarks.filter(Boolean).join(", "))];
  };
  const line = ({ key }) => quoteLine(key);
  const others = (column) => totalsOf(total.members, column).filter((each) => each.key !== id);
  const advice = [...document.querySelectorAll(`#all-advice [data-line="${id}"]`)];
  const inGraph = boxes.some((box) => box.line === id);
  return element(
    "div",
    { class: "opened" },
    ...list("What ran", totalsOf(total.members, members.leaf), leaf),
    ...list("Library lines", others(members.libraryLine), line),
    ...list("Called from", others(members.line), line),
    ...advice.map((each) => Object.assign(each.cloneNode(true), { open: false })),
    element(
      "p",
      {},
      inGraph && element("a", { href: `#flame/${id}` }, "Show in the flame graph"),
      find(`#bounds [data-line="${id}"]`) &&
        element("a", { href: `#loops/${id}` }, "What bounds its loops"),
    ),
  );
}
