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

async function reportPage(report) {
  report.runs.forEach((run, index) => (run.index = index));
  const page = {report, rows: await loadRows(), details: new Details()};
  page.browser = new ExchangeBrowser(page);
  page.flow = new Flow(page);
  return [overviewSection(page), causesSection(page), matrixSection(page), page.flow.section,
    coverageSection(page), page.browser.section];
}

function focusSearchOnSlash(event) {
  if (event.key !== "/" || event.target.matches("input, select, textarea")) return;
  event.preventDefault();
  document.getElementById("search").focus();
}

async function start() {
  const theme = themeButton();
  const main = document.getElementById("main");
  const report = JSON.parse(document.getElementById("report").textContent);
  fill(main, report.archives ? indexPage(report) : await reportPage(report));
  document.title = visible(report.archives ? "aat runs" : `${report.outcome}: ${report.title} · aat`);
  const links = [...main.querySelectorAll("section")]
    .map((part) => element("a", {href: "#" + part.id}, part.dataset.title));
  const brand = report.served ? element("a.brand", {href: "/", title: "All runs"}, "aat")
    : element("span.brand", "aat");
  fill(document.getElementById("bar"), brand, element("nav", links), theme);
  document.addEventListener("keydown", focusSearchOnSlash);
  document.body.dataset.ready = "true";
}

start().catch((error) => fill(document.getElementById("main"),
  element("div.card.empty", "This report cannot be shown: " + error.message)));
