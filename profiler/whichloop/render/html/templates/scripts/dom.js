// Making elements, and writing figures. Strings that are passed as children stay text.

function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) made.addEventListener(name.slice(2), value);
    else if (value != null && value !== false) made.setAttribute(name, value);
  }
  made.append(...children.filter((child) => child != null && child !== false));
  return made;
}

// Unlike replaceChildren, it takes more children than a call can have arguments.
function fill(parent, children) {
  const fragment = new DocumentFragment();
  for (const child of children) if (child) fragment.append(child);
  parent.replaceChildren(fragment);
}

const find = (selector) => document.querySelector(selector);
const quiet = (text) => element("span", { class: "quiet" }, text);
const swatch = (colour) => element("i", { class: `key ${colour}` });
const sum = (items, value) => items.reduce((total, each) => total + value(each), 0);
const keyOfLargest = (map) => [...map].reduce((a, b) => (b[1] > a[1] ? b : a))[0];
const addTo = (map, key, value) => map.set(key, (map.get(key) ?? 0) + value);

const milliseconds = (ms) => ms.toFixed(ms >= 10 ? 1 : ms >= 1 ? 2 : 3);
const percent = (part, whole) => ((100 * part) / (whole || 1)).toFixed(1);
const grouped = new Intl.NumberFormat("en").format;
const counted = (count, noun) => `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;

// Links to the variants of a view, such as the groupings of its table.
function showChoices(section, view, keys, chosen) {
  const link = (key) =>
    element(
      "a",
      { href: `#${view}/${key}`, "aria-current": key === chosen },
      key.replace("_", " "),
    );
  const choices = section.querySelector(".choices");
  const hadFocus = choices.contains(document.activeElement);
  fill(choices, keys.map(link));
  if (hadFocus) choices.querySelector("[aria-current]").focus();
}

document.addEventListener("click", ({ target }) => {
  if (!target.matches(".copy")) return;
  // navigator.clipboard is missing where the report is served over plain HTTP.
  getSelection().selectAllChildren(target.previousElementSibling);
  target.textContent = document.execCommand("copy") ? "Copied" : "Selected";
  setTimeout(() => (target.textContent = "Copy"), 1500);
});
