// Drawing the timeline, and the stretch of time that it shows.

const timelineView = {
  ROW: 26,
  MOST_HEIGHT: 8000, // browsers draw nothing on a canvas that is too large
  SHORTEST: 100, // nanoseconds across
  canvas: find("#calls canvas"),
  pointed: null, // a span and its row, under the mouse
  selected: null, // by a click, a tap or a key
  dragged: null, // from and to, in pixels

  show() {
    const state = JSON.stringify(filters.chosen);
    if (state !== this.state) {
      this.rows = timelineRows(this.MOST_HEIGHT / this.ROW);
      const spans = this.rows.flatMap((row) => row.spans);
      this.first = spans.reduce((least, each) => Math.min(least, each.start), spans[0]?.start ?? 0);
      this.last = spans.reduce(
        (most, each) => Math.max(most, each.end),
        this.first + this.SHORTEST,
      );
      Object.assign(this, {
        state,
        from: this.first,
        to: this.last,
        pointed: null,
        selected: null,
      });
    }
    this.draw();
  },

  timeAt(x) {
    return this.from + (x / this.canvas.clientWidth) * (this.to - this.from);
  },

  view(from, length) {
    length = Math.min(Math.max(length, this.SHORTEST), this.last - this.first);
    this.from = Math.min(Math.max(from, this.first), this.last - length);
    this.to = this.from + length;
    this.draw();
  },

  reset() {
    this.view(this.first, Infinity);
  },

  pan(share) {
    this.view(this.from + share * (this.to - this.from), this.to - this.from);
  },

  // The time `around` stays where it is: by default, the selected call's, if that is in view.
  zoom(factor, around) {
    const middle = this.selected && (this.selected.span.start + this.selected.span.end) / 2;
    around ??= middle > this.from && middle < this.to ? middle : (this.from + this.to) / 2;
    const length = Math.max((this.to - this.from) / factor, this.SHORTEST);
    this.view(around - ((around - this.from) * length) / (this.to - this.from), length);
  },

  draw() {
    const { canvas, ROW } = this;
    const height = (this.rows.length + 1) * ROW;
    canvas.style.height = `${height}px`; // first, since it decides whether there is a scroll bar
    const [width, ratio] = [canvas.clientWidth, Math.min(devicePixelRatio, 2)];
    [canvas.width, canvas.height] = [width * ratio, height * ratio];
    const pen = canvas.getContext("2d");
    const style = (node, name) => getComputedStyle(node).getPropertyValue(name);
    const colours = Object.keys(profile.colours).map((name) => [
      name,
      style(find(`.key.${name}`), "--colour"),
    ]);
    const scale = width / (this.to - this.from);
    const [ink, quiet] = [style(canvas, "--ink"), style(canvas, "--quiet")];
    const frame = { pen, width, height, scale, colours: new Map(colours), ink, quiet };
    pen.scale(ratio, ratio);
    pen.font = `12px ${style(canvas, "font-family")}`;
    pen.textBaseline = "middle";
    if (this.rows.length) this.drawAxis(frame);
    this.rows.forEach((row, i) => this.drawRow(frame, row, (i + 1) * ROW));
    const described = this.pointed ?? this.selected;
    if (described) {
      const [left, right] = this.edges(frame, described.span);
      [pen.strokeStyle, pen.lineWidth] = [ink, 2];
      pen.strokeRect(left, (described.row + 1) * ROW + 1, Math.max(right - left, 2), ROW - 2);
    }
    if (this.dragged) {
      pen.fillStyle = "#3b7fd444";
      pen.fillRect(this.dragged[0], 0, this.dragged[1] - this.dragged[0], height);
    }
    this.describe(described?.span);
  },

  edges({ scale, width }, { start, end }) {
    return [start, end].map((time) =>
      Math.min(Math.max((time - this.from) * scale, -4), width + 4),
    );
  },

  drawAxis({ pen, width, height, scale, quiet }) {
    const power = 10 ** Math.floor(Math.log10(100 / scale));
    const step = [1, 2, 5, 10].map((n) => n * power).find((ns) => ns * scale >= 100);
    const digits = Math.min(Math.max(6 - Math.floor(Math.log10(step)), 0), 9);
    for (let tick = 0; tick < width / 100 + 1; tick++) {
      const ns = (Math.ceil(this.from / step) + tick) * step;
      pen.fillStyle = "#8883";
      pen.fillRect((ns - this.from) * scale, 0, 1, height);
      pen.fillStyle = quiet;
      pen.fillText(`${(ns / 1e6).toFixed(digits)} ms`, (ns - this.from) * scale + 4, this.ROW / 2);
    }
  },

  drawRow(frame, { title, spans }, top) {
    const { pen, colours } = frame;
    pen.fillStyle = frame.quiet;
    if (title) pen.fillText(title, 4, top + this.ROW / 2);
    let painted = -Infinity;
    for (const span of spans) {
      if (span.start > this.to) break;
      if (span.end < this.from) continue;
      const [left, right] = this.edges(frame, span);
      if (right <= painted) continue; // many calls may fall on one pixel
      painted = Math.max(right, left + 1);
      pen.fillStyle = colours.get(span.colour) ?? "#8884";
      pen.fillRect(left, top + 2, painted - left - (right - left > 4), this.ROW - 4);
      if (right - left > 24 && pen.measureText(span.name).width < right - left - 10) {
        pen.fillStyle = span.colour ? "#0b0e12" : frame.ink;
        pen.fillText(span.name, Math.max(left, 0) + 4, top + this.ROW / 2);
      }
    }
  },

  describe(span) {
    const status = find("#calls .status");
    if (span === this.described && status.firstChild) return;
    this.described = span;
    if (!span) return fill(status, [quiet("No call is selected.")]);
    const { line, how } = span;
    const took = Number(((span.end - span.start) / 1e6).toPrecision(3));
    fill(status, [
      element("strong", {}, span.name),
      ` ${how} \u00b7 ${took} ms`,
      ...(line === null ? [] : [" \u00b7 ", ...quoteLine(line)]),
    ]);
  },
};
