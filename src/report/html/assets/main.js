// main.js: puts the page together.

// A sandboxed artifact viewer refuses storage; the choice then lasts as long as the page.
function rememberTheme(theme) {
  try {
    if (theme) localStorage.setItem("aat-theme", theme);
    return localStorage.getItem("aat-theme");
  } catch {
    return theme;
  }
}

function themeButton() {
  const root = document.documentElement;
  const preferred = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const other = () => (root.dataset.theme === "dark" ? "light" : "dark");
  const use = (theme) => {
    root.dataset.theme = theme;
    fill(button, other() === "dark" ? "Dark" : "Light");
  };
  const button = element("button", {id: "theme", title: "Switch the colour theme",
    click: () => use(rememberTheme(other()))});
  use(rememberTheme() || preferred);
  return button;
}

// Each of these three fills `main`, and returns the page's title.

async function showReport(main, report, address) {
  report.runs.forEach((run, index) => (run.index = index));
  const page = {report, address, rows: await loadRows(), details: new Details()};
  // A user knows the steps of a plan, but of a spec only the operations.
  for (const row of page.rows) row.group = (!report.operations.length && row.target) || row.node;
  page.browser = new ExchangeBrowser(page);
  page.flow = new Flow(page);
  const causes = new Causes(page);
  fill(main, overviewSection(page), causes.section, matrixSection(page), page.flow.section,
    coverageSection(page), page.browser.section);
  address.listen((changed, isArrival) => {
    const tab = address.get("tab");
    if (!isArrival || !tab || !changed("tab", "cause")) return;
    ((tab === "causes" && causes.namedCard()) || document.getElementById(tab))?.scrollIntoView();
  });
  if (report.served && report.outcome === "running") reloadWhenEnded();
  return `${report.outcome}: ${report.title} · aat`;
}

function showIndex(main, data, address) {
  const index = new RunIndex(data, address);
  fill(main, index.section);
  keepLooking(() => index.update());
  return "aat runs";
}

function showProblem(main, data) {
  fill(main, problemPage(data));
  return `${data.status} · aat`;
}

function navigation(main, address) {
  const links = [...main.querySelectorAll("section")]
    .map((part) => element("a", {href: "#" + part.id}, part.dataset.title));
  address.listen(() => links.forEach((link) =>
    link.setAttribute("aria-current", link.hash === "#" + address.get("tab"))));
  // A link to a section keeps the filters, and takes the keyboard's place along.
  document.addEventListener("click", (event) => {
    const id = event.target.closest("a[href^='#']")?.hash.slice(1);
    if (!id || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    address.go({tab: id});
    const heading = document.getElementById(id).querySelector("h2");
    heading.tabIndex = -1;
    heading.focus({preventScroll: true});
    document.getElementById(id).scrollIntoView();
  });
  return element("nav", links);
}

function focusSearchOnSlash(event) {
  if (event.key !== "/" || event.target.matches("input, select, textarea")) return;
  event.preventDefault();
  document.getElementById("search")?.focus();
}

async function start() {
  const theme = themeButton();
  const main = document.getElementById("main");
  const data = JSON.parse(document.getElementById("report").textContent);
  const address = new Address();
  const show = data.problem ? showProblem : data.archives ? showIndex : showReport;
  document.title = visible(await show(main, data, address));
  const brand = data.served ? element("a.brand", {href: "/", title: "All runs"}, "aat")
    : element("span.brand", "aat");
  fill(document.getElementById("bar"), brand, navigation(main, address), theme);
  address.arrive();
  document.addEventListener("keydown", focusSearchOnSlash);
  document.body.dataset.ready = "true";
}

start().catch((error) => fill(document.getElementById("main"),
  element("div.card.empty", "This report cannot be shown: " + error.message)));
