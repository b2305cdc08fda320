// Shows the page that the address names: #meeting=ID&page=NAME. Each module of pages/ exports `show`.
import { api, isPassing, keepToken, useToken } from "./lib/api.js";
import { watchConnection } from "./lib/connection.js";
import { toast } from "./lib/controls.js";
import { fill, h } from "./lib/dom.js";
import { address } from "./lib/links.js";
import { preferencesView } from "./views/preferences.js";
import { showSignIn } from "./views/sign-in.js";

const PAGE_OF_ROLE = { contribute: "speak", vote: "vote", coach: "coach" };
const NAVIGATION = {
  meetings: "Meetings",
  review: "Review",
  scripts: "Scripts",
  trends: "Trends",
  cohort: "Cohorts",
  influence: "Influence",
};
const RETRY_MS = 2000;
const main = document.getElementById("page");
let leaving = new AbortController();

async function route() {
  const root = clearPage();
  leaving = new AbortController();
  const { signal } = leaving;
  const params = takeToken(new URLSearchParams(location.hash.slice(1)));
  try {
    const access = await api("api/access", { signal });
    if (access.role === "admin") keepToken();
    const meetingId = params.get("meeting") ?? access.meeting;
    const name = params.get("page") ?? PAGE_OF_ROLE[access.role] ?? (meetingId ? "meeting" : "meetings");
    showFrame(access, name);
    const page = await load(name);
    if (!signal.aborted) await page.show(root, { meetingId, access, params, signal });
  } catch (error) {
    if (!signal.aborted) showFailure(error);
  }
}

/** Stops the present page and removes all that it shows. Returns the root of the next one. */
function clearPage() {
  leaving.abort();
  const root = h("div");
  fill(main, root);
  for (const open of document.querySelectorAll("dialog")) open.close();
  document.title = "meeting-monitor";
  return root;
}

/** The token leaves the address at once, so that it is not bookmarked or seen on a shared screen. */
function takeToken(params) {
  if (params.has("token")) {
    useToken(params.get("token"));
    params.delete("token");
    history.replaceState(null, "", `#${params}`);
  }
  return params;
}

function load(name) {
  const missing = () => Promise.reject(new Error("There is no such page, or it did not load. Reload to try again."));
  return /^[a-z-]+$/.test(name) ? import(`./pages/${name}.js`).catch(missing) : missing();
}

function showFrame(access, name) {
  const link = ([page, text]) => h("a", { href: address({ page }), "aria-current": page === name && "page" }, text);
  fill(document.getElementById("nav"), access?.role === "admin" && Object.entries(NAVIGATION).map(link));
  fill(document.getElementById("preferences"), preferencesView(access));
  document.body.dataset.page = name;
  if (NAVIGATION[name]) document.title = `${NAVIGATION[name]} · meeting-monitor`;
}

function showFailure(error) {
  const [root, { signal }] = [clearPage(), leaving];
  if (error.status === 401) {
    showFrame(null, "sign-in");
    return showSignIn(root, route);
  }
  const way = h("a", { href: address() }, "Back to the start");
  fill(
    root,
    h(
      "div",
      { class: "card narrow stack" },
      h("h1", {}, "This page cannot be shown"),
      h("p", { class: "problem", role: "alert" }, error.message),
      way,
    ),
  );
  if (isPassing(error)) setTimeout(() => leaving.signal === signal && route(), RETRY_MS);
}

// A refused request in any click handler ends here, so that the user reads why.
addEventListener("unhandledrejection", (event) => {
  const isAbandoned = event.reason?.name === "AbortError";
  if (!isAbandoned) toast(event.reason?.message ?? "Something went wrong.");
  if (isAbandoned || event.reason?.status !== undefined) event.preventDefault();
});
addEventListener("shut-out", ({ detail }) => showFailure(new Error(detail)));
addEventListener("hashchange", () => {
  main.focus({ preventScroll: true });
  scrollTo(0, 0);
  route();
});
watchConnection();
route();
