// The tree behind the flame graph. A node's children are found when it is first drawn.

// What a node can stand for: frames first, then leaves, then threads.
const boxes = [
  ...profile.stacks.frames.map(([name, where, line, own]) => ({
    name,
    how: own ? where : "",
    where,
    line,
  })),
  ...leaves.map((leaf) => ({ ...leaf, line: null })),
];
const FIRST_LEAF = profile.stacks.frames.length;

const threadBoxes = (() => {
  const several = new Set(profile.contexts.map((each) => each.process)).size > 1;
  const numbers = new Map();
  return profile.contexts.map(({ process, thread }) => {
    const name = several ? `${process}: ${thread}` : thread;
    if (!numbers.has(name)) numbers.set(name, boxes.push({ name, how: "", line: null }) - 1);
    return numbers.get(name);
  });
})();

class TreeNode {
  stacks = [];
  ms = 0;
  #children = null;

  constructor(box, parent) {
    Object.assign(this, { box, parent, depth: parent ? parent.depth + 1 : 0 });
  }

  add(stack) {
    this.stacks.push(stack);
    this.ms += stack.ms;
  }

  get children() {
    if (this.#children) return this.#children;
    const found = new Map();
    for (const stack of this.stacks) {
      const number = stack.path[this.depth];
      if (number === undefined) continue;
      if (!found.has(number)) found.set(number, new TreeNode(boxes[number], this));
      found.get(number).add(stack);
    }
    return (this.#children = [...found.values()].sort((a, b) => b.ms - a.ms));
  }

  // Its time by what ran.
  get split() {
    const split = new Map();
    for (const stack of this.stacks) addTo(split, stack.colour, stack.ms);
    return split;
  }

  // The nearest of the user's lines: its own, or else the one with most of its time.
  get line() {
    if (this.box.line !== null || !this.parent) return this.box.line;
    const times = new Map();
    for (const { line, ms } of this.stacks) addTo(times, line, ms);
    return keyOfLargest(times);
  }
}

function callTree({ inverted, unfolded }) {
  const root = new TreeNode({ name: "all", how: "", line: null }, null);
  const samples = profile.stacks.samples.filter(([, , context]) => filters.passes[context]);
  const byThread = new Set(samples.map(([, , context]) => threadBoxes[context])).size > 1;
  for (const [number, leaf, context, ms] of samples) {
    const path = byThread ? [threadBoxes[context]] : [];
    let line = null;
    for (const frame of profile.stacks.paths[number]) {
      if (frame >= 0) line = boxes[frame].line ?? line;
      if (frame >= 0 || unfolded) path.push(frame >= 0 ? frame : ~frame);
    }
    path.push(FIRST_LEAF + leaf);
    root.add({ path: inverted ? path.reverse() : path, ms, line, colour: leaves[leaf].colour });
  }
  return root;
}
