// The profile's data, and its totals. A member is a row of ops or a sample, by its number.

const profile = JSON.parse(find("#payload").textContent);
const { members } = profile;
const leaves = profile.leaves.map(([name, how, colour]) => ({ name, how, colour }));
const describeLeaf = ({ name, how }) => (how ? `${name}, ${how}` : name);

// The lines that took time, by the number that links use.
const lines = [];
for (const file of profile.files) {
  for (const [number, tokens, id] of file.lines)
    if (id !== null) lines[id] = { file, number, tokens };
}
const placeOf = (id) => `${lines[id].file.name}:${lines[id].number}`;
const lineLink = (id, text) => element("a", { href: `#source/${id}` }, text ?? placeOf(id));

function codeOf(tokens) {
  const part = (token) =>
    Array.isArray(token) ? element("span", { class: token[0] }, token[1]) : token;
  return element("code", {}, ...tokens.map(part));
}

// A line's link and its source, to stand in a sentence.
const quoteLine = (id) => [lineLink(id), " ", codeOf(lines[id].tokens)];

function kindOf(member) {
  const { colour } = leaves[members.leaf[member]];
  return member < members.calls.length ? "op" : colour === "blas" ? "native" : colour;
}

class Total {
  members = [];
  ms = 0;
  helperMs = 0;
  calls = 0;
  elements = 0;

  constructor(key) {
    this.key = key;
  }

  add(member) {
    this.members.push(member);
    this.ms += members.ms[member];
    this.helperMs += members.helperMs[member];
    this.calls += members.calls[member] ?? 0;
    this.elements += members.elements[member] ?? 0;
  }

  // Its time in "op", "native", "python" or "waiting".
  msIn(kind) {
    return sum(this.members, (member) => (kindOf(member) === kind ? members.ms[member] : 0));
  }

  // The value of a column that has most of the time.
  main(column) {
    if (this.members.length === 1) return column[this.members[0]];
    const times = new Map();
    for (const member of this.members) addTo(times, column[member], members.ms[member]);
    return keyOfLargest(times);
  }

  // Its time by what ran, in a bar that `whole` would fill.
  bar(whole) {
    const split = new Map(Object.keys(profile.colours).map((colour) => [colour, 0]));
    for (const each of this.members)
      addTo(split, leaves[members.leaf[each]].colour, members.ms[each]);
    const parts = [...split].filter(([, ms]) => ms);
    const title = parts.map(([colour, ms]) => `${profile.colours[colour]} ${milliseconds(ms)} ms`);
    const part = ([colour, ms]) =>
      element("i", { class: colour, style: `width:${percent(ms, whole)}%` });
    return element("span", { class: "bar", title: title.join(", ") }, ...parts.map(part));
  }
}

// Largest first. A member counts under each of its keys, but for -1 and null.
function totalsOf(chosen, ...columns) {
  const totals = new Map();
  for (const member of chosen) {
    let previous = null;
    for (const column of columns) {
      const key = column[member];
      if (key === null || key === -1 || key === previous) continue;
      if (!totals.has(key)) totals.set(key, new Total(key));
      totals.get(key).add(member);
      previous = key;
    }
  }
  return [...totals.values()].sort((a, b) => b.ms - a.ms);
}
