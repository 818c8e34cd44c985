
const { ops, loops, lanes } = JSON.parse(document.getElementById("calls").textContent);
const canvas = document.querySelector("canvas");
const pen = canvas.getContext("2d");
const ROW = 20;
const MAX_DEPTH = 4; // deeper calls share the last row
const MAX_HEIGHT = 8000; // browsers draw nothing on a canvas that is too large
const ranks = new Map(ops.map((op, rank) => [op, rank]));
const colours = loops.map(([op]) => `hsl(${(208 + 137.5 * ranks.get(op)) % 360} 55% 68%)`);

// A row holds spans in order of start: [start, end, label, colour, details].
const rows = [];
let [first, last] = [Infinity, 0];
for (const lane of lanes) {
  if (rows.length * ROW > MAX_HEIGHT) {
    rows.push({ title: `${lanes.length - lanes.indexOf(lane)} more threads`, spans: [] });
    break;
  }
  const levels = Array.from({ length: MAX_DEPTH }, () => []);
  let start = 0;
  lane.loops.forEach((number, i) => {
    start += lane.steps[i];
    const end = start + lane.durations[i];
    const level = levels[Math.min(lane.depths[i], MAX_DEPTH - 1)];
    level.push([start, end, loops[number][0], colours[number], loops[number]]);
    first = Math.min(first, start);
    last = Math.max(last, end);
  });
  const regions = lane.regions.map(([name, at, ns]) => [at, at + ns, name, "#c4cad2", [name]]);
  rows.push({ title: lane.name, spans: [] });
  for (const spans of [regions, ...levels]) if (spans.length) rows.push({ spans });
}

let [from, to] = [first, last];
let dragged = null; // [x where the drag began, x now]
const timeAt = (x) => from + (x / canvas.clientWidth) * (to - from);

function draw() {
  const [width, height] = [canvas.clientWidth, (rows.length + 1) * ROW];
  const ratio = Math.min(devicePixelRatio, 2);
  canvas.style.height = `${height}px`;
  [canvas.width, canvas.height] = [width * ratio, height * ratio];
  pen.scale(ratio, ratio);
  pen.font = "12px system-ui, sans-serif";
  pen.textBaseline = "middle";
  if (!rows.length) return;
  const scale = width / Math.max(to - from, 1);
  drawAxis(width, height, scale);
  rows.forEach((row, i) => drawRow(row, (i + 1) * ROW, width, scale));
  if (dragged) {
    pen.fillStyle = "#3b82c444";
    pen.fillRect(dragged[0], 0, dragged[1] - dragged[0], height);
  }
}

function drawAxis(width, height, scale) {
  const power = 10 ** Math.floor(Math.log10(100 / scale));
  const step = [1, 2, 5, 10].map((n) => n * power).find((ns) => ns * scale >= 100);
  const digits = Math.min(Math.max(6 - Math.floor(Math.log10(step)), 0), 9);
  for (let tick = 0; tick < width / 100 + 1; tick++) {
    const ns = (Math.ceil(from / step) + tick) * step;
    pen.fillStyle = "#8883";
    pen.fillRect((ns - from) * scale, 0, 1, height);
    pen.fillStyle = "#78808a";
    pen.fillText(`${(ns / 1e6).toFixed(digits)} ms`, (ns - from) * scale + 4, ROW / 2);
  }
}

function drawRow({ title, spans }, top, width, scale) {
  pen.fillStyle = "#78808a";
  if (title) pen.fillText(title, 0, top + ROW / 2);
  let painted = -1;
  for (const [start, end, label, colour] of spans) {
    const left = Math.max((start - from) * scale, 0);
    const right = Math.min((end - from) * scale, width);
    if (left > width) break;
    if (right < 0 || right <= painted) continue; // many calls may fall on one pixel
    painted = Math.max(right, left + 1);
    pen.fillStyle = colour;
    pen.fillRect(left, top + 1, painted - left, ROW - 2);
    if (right - left > 24 && pen.measureText(label).width < right - left - 6) {
      pen.fillStyle = "#15191e";
      pen.fillText(label, left + 3, top + ROW / 2);
    }
  }
}

function point({ offsetX, offsetY }) {
  const spans = rows[Math.floor(offsetY / ROW) - 1]?.spans ?? [];
  const [early, late] = [timeAt(offsetX - 1), timeAt(offsetX + 1)];
  const span = spans.find(([start, end]) => start <= late && end >= early);
  if (!span) return;
  const took = `${((span[1] - span[0]) / 1e6).toPrecision(3)} ms`;
  document.getElementById("pointed").textContent = [...span[4], took].join(" \u00b7 ");
}

canvas.addEventListener("pointerdown", (event) => {
  dragged = [event.offsetX, event.offsetX];
  canvas.setPointerCapture(event.pointerId);
});
canvas.addEventListener("pointermove", (event) => {
  if (!dragged) return point(event);
  dragged[1] = event.offsetX;
  draw();
});
canvas.addEventListener("lostpointercapture", () => {
  const [left, right] = dragged.sort((a, b) => a - b);
  if (right - left > 3 && to - from > 100) [from, to] = [timeAt(left), timeAt(right)];
  dragged = null;
  draw();
});
canvas.addEventListener("dblclick", () => {
  [from, to] = [first, last];
  draw();
});
addEventListener("resize", draw);
draw();
