// The timeline's rows: for each thread a title, its regions, and its calls by depth.
// A span has a start and an end in nanoseconds, and says what ran and from which line.

function timelineRows(mostRows) {
  const MOST_DEPTH = 4; // deeper calls share the last row
  const rows = [];
  let leftOff = 0;
  for (const lane of profile.lanes) {
    const levels = Array.from({ length: MOST_DEPTH }, () => []);
    let start = 0;
    lane.loops.forEach((loop, i) => {
      start += lane.steps[i];
      const [leaf, context, line] = profile.loops[loop];
      if (!filters.passes[context]) return;
      const { name, how, colour } = leaves[leaf];
      const span = { start, end: start + lane.durations[i], name, how, colour, line };
      levels[Math.min(lane.depths[i], MOST_DEPTH - 1)].push(span);
    });
    if (!levels.some((spans) => spans.length)) continue;
    if (rows.length > mostRows) {
      leftOff++;
      continue;
    }
    const regions = lane.regions
      .filter(([name]) => name === (filters.chosen.region ?? name))
      .map(([name, at, ns]) => ({
        start: at,
        end: at + ns,
        name,
        how: "region",
        colour: null,
        line: null,
      }));
    rows.push({ title: lane.name, spans: [] });
    for (const spans of [regions, ...levels]) if (spans.length) rows.push({ spans });
  }
  if (leftOff)
    rows.push({ title: `${counted(leftOff, "more thread")}: choose one above`, spans: [] });
  return rows;
}

// The span of a row that is nearest to a time, and how far from it.
function nearestSpan(spans, time) {
  let best = [null, Infinity];
  for (const span of spans) {
    const distance = Math.max(span.start - time, time - span.end, 0);
    if (distance < best[1]) best = [span, distance];
  }
  return best;
}
