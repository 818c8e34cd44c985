// The flame graph: a button for each node that is wide enough to be seen.

const flameView = {
  LEAST_PIXELS: 3,
  MOST_BOXES: 3000,
  graph: find(".flame"),
  status: find("#graph .status"),
  search: find("#graph [type=search]"),
  option: (name) => find(`#graph [name=${name}]`),

  start() {
    const { graph } = this;
    for (const name of ["inverted", "unfolded"]) this.option(name).onchange = () => this.show();
    this.option("reset").onclick = () => this.zoom(this.root);
    this.search.oninput = () => this.draw();
    const nodeOf = ({ target }) => this.nodes.get(target.closest("button"));
    graph.onclick = (event) => nodeOf(event) && this.zoom(nodeOf(event), true);
    graph.onpointerover = (event) => this.describe(nodeOf(event));
    graph.addEventListener("focusin", (event) => this.describe(nodeOf(event)));
    graph.onpointerleave = () => this.describe();
    graph.onkeydown = (event) => this.onKey(event, nodeOf(event));
  },

  // A link from a line gives its number, to be searched for.
  show(line) {
    const options = {
      inverted: this.option("inverted").checked,
      unfolded: this.option("unfolded").checked,
    };
    const state = JSON.stringify([options, filters.chosen]);
    if (state !== this.state) this.top = this.root = callTree(options);
    this.state = state;
    if (lines[line]) [this.search.value, this.top] = [placeOf(line), this.root];
    this.draw();
  },

  zoom(node, focus = false) {
    this.top = node;
    this.draw();
    if (focus) this.buttons.get(node).focus();
  },

  // Which boxes the search finds. A place must match to its end, so that "a.py:1" is not "a.py:10".
  matches() {
    const wanted = this.search.value.trim().toLowerCase();
    if (!wanted) return null;
    const isPlace = /:\d+$/.test(wanted);
    const textOf = (box) => `${box.name} ${box.where ?? box.how}`.toLowerCase();
    const found = boxes.map((box) =>
      isPlace ? textOf(box).endsWith(wanted) : textOf(box).includes(wanted),
    );
    const stacks = new Set(
      this.root.stacks.filter(({ path }) => path.some((number) => found[number])),
    );
    return { boxes: new Set(boxes.filter((_, i) => found[i])), stacks };
  },

  draw() {
    const { top, graph } = this;
    [this.nodes, this.buttons, this.found] = [new Map(), new Map(), this.matches()];
    this.option("reset").disabled = top === this.root;
    this.width = graph.clientWidth;
    const least = (top.ms * this.LEAST_PIXELS) / this.width;
    for (let node = top.parent; node; node = node.parent) this.add(node, 0, 1, true);
    const placed = top.ms ? [[top, 0]] : [];
    const rests = [];
    for (const [node, start] of placed) {
      this.add(node, start / top.ms, node.ms / top.ms);
      const wide =
        placed.length < this.MOST_BOXES ? node.children.filter(({ ms }) => ms >= least) : [];
      let left = start;
      for (const child of wide) {
        placed.push([child, left]);
        left += child.ms;
      }
      const [narrow, ms] = [node.children.length - wide.length, start + node.ms - left];
      if (narrow && ms >= least)
        rests.push(this.rest(narrow, node.depth + 1, left / top.ms, ms / top.ms));
    }
    fill(graph, [...this.buttons.values(), ...rests]);
    const [last] = placed.at(-1) ?? [];
    graph.style.height = `calc(${last ? last.depth + 1 + (rests.length > 0) : 0} * var(--row))`;
    this.describe();
  },

  position: (depth, left, width) =>
    `left:${100 * left}%;width:${100 * width}%;top:calc(${depth} * var(--row))`,

  // One box for the children that are too narrow, so that no gap looks like the parent's own time.
  rest(count, depth, left, width) {
    const text = `${grouped(count)} more`;
    const attributes = {
      class: "rest",
      style: this.position(depth, left, width),
      title: `${text}: zoom in to see them`,
    };
    return element("div", attributes, width * this.width > 60 && text);
  },

  // The end of a library's dotted name says most, so a narrow box drops its start.
  nameIn({ name, where }, width) {
    const parts = where ? name.split(".") : [name];
    while (parts.length > 1 && 7 * parts.join(".").length > width * this.width) parts.shift();
    return parts.join(".");
  },

  add(node, left, width, above = false) {
    const { box } = node;
    const classes = [
      box.colour ? `${box.colour} leaf` : keyOfLargest(node.split),
      above && "above",
    ];
    if (this.found?.boxes.has(box)) classes.push("found");
    else if (this.found && !node.stacks.some((each) => this.found.stacks.has(each)))
      classes.push("missed");
    const attributes = {
      type: "button",
      class: classes.filter(Boolean).join(" "),
      tabindex: node === this.top ? 0 : -1,
      "aria-label": `${box.name} ${box.how}`.trim(),
      style: this.position(node.depth, left, width),
    };
    const label =
      width * this.width > 28
        ? [this.nameIn(box, width), box.how && element("span", {}, `  ${box.how}`)]
        : [];
    const button = element("button", attributes, ...label);
    this.nodes.set(button, node);
    this.buttons.set(node, button);
  },

  describe(node = this.top) {
    const share = (ms) => `${milliseconds(ms)} ms, ${percent(ms, this.root.ms)}%`;
    if (!this.root.ms) return fill(this.status, [quiet("No time to show.")]);
    const matched = this.found && sum([...this.found.stacks], (each) => each.ms);
    const matches = this.found && (matched ? `Matches: ${share(matched)}` : "Nothing matches.");
    if (matches && !node.parent) return fill(this.status, [matches]);
    const { box, line } = node;
    const split = [...node.split]
      .sort((a, b) => b[1] - a[1])
      .filter(([, ms]) => ms >= 0.05 * node.ms);
    fill(this.status, [
      element("strong", {}, box.name),
      box.line === null && (box.where ?? box.how) && ` ${box.where ?? box.how}`,
      ` \u00b7 ${share(node.ms)}`,
      !box.colour &&
        quiet(
          ` (${split.map(([colour, ms]) => `${Math.round((100 * ms) / node.ms)}% ${profile.colours[colour]}`).join(", ")})`,
        ),
      ...(line === null ? [] : [" \u00b7 ", ...quoteLine(line)]),
      matches && quiet(` \u00b7 ${matches}`),
      !node.parent && quiet(" \u00b7 Click a box to zoom in."),
    ]);
  },

  onKey(event, node) {
    if (event.key === "Escape") return this.zoom(this.root, true);
    const level = [...this.buttons.keys()].filter((each) => each.depth === node.depth);
    const moves = {
      ArrowUp: node.parent,
      ArrowDown: node.children.find((each) => this.buttons.has(each)),
      ArrowLeft: level[level.indexOf(node) - 1],
      ArrowRight: level[level.indexOf(node) + 1],
    };
    if (!(event.key in moves)) return;
    event.preventDefault();
    this.buttons.get(moves[event.key])?.focus();
  },
};
