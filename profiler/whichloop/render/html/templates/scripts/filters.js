// The choice of a process, a thread and a region, which holds in every view that shows it.

const naturalOrder = new Intl.Collator("en", { numeric: true }).compare;

const filters = {
  chosen: {},
  passes: profile.contexts.map(() => true), // by context

  members() {
    return [...members.context.keys()].filter((each) => this.passes[members.context[each]]);
  },

  start(onChange) {
    for (const key of ["process", "thread", "region"]) {
      const names = [...new Set(profile.contexts.map((each) => each[key]))].sort(naturalOrder);
      if (names.length < 2) continue;
      const onchange = ({ target }) => {
        this.choose(key, names[target.selectedIndex - 1]);
        onChange();
      };
      const select = element("select", { name: key, onchange });
      fill(
        select,
        ["all", ...names].map((name) => element("option", {}, name)),
      );
      find("#filters").append(element("label", {}, key, select));
    }
  },

  choose(key, name) {
    this.chosen[key] = name;
    const wanted = Object.entries(this.chosen).filter(([, each]) => each !== undefined);
    this.passes = profile.contexts.map((context) =>
      wanted.every(([k, each]) => context[k] === each),
    );
  },
};
