// The address picks the view: "#source/12" is the view "source", asked for line 12.

const loopsView = {
  show(line) {
    const cards = [...document.querySelectorAll("#bounds .card")];
    for (const card of cards) card.classList.toggle("wanted", card.dataset.line === line);
    find("#bounds .wanted")?.scrollIntoView({ block: "nearest" });
  },
};

const views = new Map([
  ...(changesView ? [["comparison", changesView]] : []),
  ["overview", flameView],
  ["flame", flameView],
  ["source", sourceView],
  ["advice", null],
  ["loops", loopsView],
  ["tables", totalsView],
  ["timeline", timelineView],
]);
let shownView = null;

function showView() {
  const [wanted, argument] = location.hash.slice(1).split("/");
  const name = views.has(wanted) ? wanted : views.keys().next().value;
  for (const part of document.querySelectorAll("[data-views]")) {
    part.hidden = !part.dataset.views.split(" ").includes(name);
  }
  for (const link of document.querySelectorAll("nav a"))
    link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
  if (name !== shownView) scrollTo(0, 0);
  shownView = name;
  views.get(name)?.show(argument);
}

filters.start(showView);
flameView.start();
startTimeline(timelineView);
addEventListener("hashchange", showView);
addEventListener("resize", () => {
  const view = views.get(shownView);
  if (view === timelineView || (view === flameView && view.width !== view.graph.clientWidth))
    view.draw();
});
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () =>
  views.get(shownView)?.draw?.(),
);
showView();
