// Steering the timeline by buttons, keys, mouse and touch.

function startTimeline(view) {
  const { canvas } = view;
  const actions = {
    in: () => view.zoom(2),
    out: () => view.zoom(0.5),
    reset: () => view.reset(),
    earlier: () => view.pan(-0.5),
    later: () => view.pan(0.5),
  };
  for (const [name, action] of Object.entries(actions))
    find(`#calls [name=${name}]`).onclick = action;

  function select(selected) {
    Object.assign(view, { selected, pointed: null });
    view.draw();
  }

  // From the selected call, to the next in its row or the nearest in the next row.
  function step(across, down) {
    const filled = [...view.rows.keys()].filter((row) => view.rows[row].spans.length);
    const { span: from, row: at } = view.selected ?? {};
    const row = from
      ? filled[filled.indexOf(at) + down]
      : filled.find((each) => view.rows[each].spans[0].colour);
    const spans = view.rows[row]?.spans ?? [];
    const [span] =
      from && across
        ? [spans[spans.indexOf(from) + across]]
        : nearestSpan(spans, from?.start ?? view.from);
    if (!span) return;
    select({ span, row });
    const length = view.to - view.from;
    if (span.end < view.from || span.start > view.to) view.view(span.start - length / 2, length);
    const [lanes, top] = [canvas.parentNode, (row + 1) * view.ROW];
    lanes.scrollTop = Math.min(
      Math.max(lanes.scrollTop, top + view.ROW - lanes.clientHeight),
      top - view.ROW,
    );
  }

  canvas.onkeydown = (event) => {
    const action = {
      ArrowLeft: event.shiftKey ? actions.earlier : () => step(-1, 0),
      ArrowRight: event.shiftKey ? actions.later : () => step(1, 0),
      ArrowUp: () => step(0, -1),
      ArrowDown: () => step(0, 1),
      "+": actions.in,
      "=": actions.in,
      "-": actions.out,
      0: actions.reset,
      Escape: () => select(null),
      Enter: () => find("#calls .status a")?.click(),
    }[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  };

  function spanAt({ offsetX, offsetY, pointerType }) {
    const row = Math.floor(offsetY / view.ROW) - 1;
    const [span, distance] = nearestSpan(view.rows[row]?.spans ?? [], view.timeAt(offsetX));
    const reach = view.timeAt(pointerType === "touch" ? 10 : 2) - view.from;
    return distance <= reach ? { span, row } : null;
  }

  const pressed = new Map(); // by pointer: where it went down, and where it is
  let moved = false;

  // One finger pans. Two zoom, around the one that stands still.
  function swipe(finger, x) {
    const other = [...pressed.values()].find((each) => each !== finger);
    if (!other) return view.pan((finger.x - x) / canvas.clientWidth);
    const [before, after] = [finger.x, x].map((each) => Math.max(Math.abs(each - other.x), 10));
    view.zoom(after / before, view.timeAt(other.x));
  }

  canvas.onpointerdown = (event) => {
    if (event.button) return;
    moved = pressed.size > 0;
    pressed.set(event.pointerId, { start: event.offsetX, x: event.offsetX });
    canvas.setPointerCapture(event.pointerId);
  };
  canvas.onpointermove = (event) => {
    const pointer = pressed.get(event.pointerId);
    if (!pointer) {
      const pointed = spanAt(event);
      if (pointed?.span === view.pointed?.span) return;
      view.pointed = pointed;
      return view.draw();
    }
    moved ||= Math.abs(event.offsetX - pointer.start) > 4;
    if (!moved) return;
    if (event.pointerType === "touch") swipe(pointer, event.offsetX);
    else {
      Object.assign(view, { dragged: [pointer.start, event.offsetX], pointed: null });
      view.draw();
    }
    pointer.x = event.offsetX;
  };
  canvas.onpointerup = canvas.onpointercancel = (event) => {
    if (!pressed.delete(event.pointerId)) return;
    const [from, to] = (view.dragged ?? []).map((x) => view.timeAt(x)).sort((a, b) => a - b);
    view.dragged = null;
    if (from !== undefined) view.view(from, to - from);
    else if (!moved && event.type === "pointerup") select(spanAt(event));
  };
  canvas.onpointerleave = () => select(view.selected);
  canvas.ondblclick = actions.reset;
}
