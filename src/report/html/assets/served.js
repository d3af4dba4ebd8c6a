// served.js: what only the pages of `aat web` do: follow the server's news, and show its errors.

const POLL_MILLISECONDS = 1000;

async function fetchJson(path) {
  const response = await fetch(path);
  if (!response.ok) throw new Error(`status ${response.status}`);
  return response.json();
}

// Calls `look` for as long as the page is open. A server that is away may come back.
function keepLooking(look) {
  const notice = element("p.notes", {hidden: true, role: "status"},
    "aat web does not answer, so this page may be out of date.");
  document.getElementById("main").prepend(notice);
  const turn = async () => {
    if (!document.hidden) notice.hidden = await look().then(() => true, () => false);
    setTimeout(turn, POLL_MILLISECONDS);
  };
  setTimeout(turn, POLL_MILLISECONDS);
}

// The address keeps the reader's place.
function reloadWhenEnded() {
  const path = location.pathname.replace(/^\/[^/]*/, "/state");
  keepLooking(async () => {
    if (!(await fetchJson(path)).running) location.reload();
  });
}

function problemPage({status, problem}) {
  return element("div.overview", element("h1", status === 404 ? "Not found" : "This cannot be shown"),
    element("p", problem), element("p", element("a", {href: "/", id: "back"}, "← All runs")));
}
