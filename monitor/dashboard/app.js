// Shows the page that the address names: #meeting=ID&page=NAME. Each module of pages/ exports `show`.
import { api, keepToken, useToken } from "./lib/api.js";
import { h, toast } from "./lib/dom.js";
import { address } from "./lib/links.js";
import { showSignIn } from "./views/sign-in.js";

const PAGE_OF_ROLE = { contribute: "speak", vote: "vote" };
const NAVIGATION = { meetings: "Meetings", cohort: "Cohorts", influence: "Influence" };
let leaving = new AbortController();

async function route() {
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  const params = new URLSearchParams(location.hash.slice(1));
  if (params.has("token")) {
    useToken(params.get("token"));
    params.delete("token");
    history.replaceState(null, "", `#${params}`);
  }
  const root = h("div");
  document.getElementById("page").replaceChildren(root);
  document.title = "meeting-monitor";
  try {
    const access = await api("api/access");
    if (access.role === "admin") keepToken();
    showNavigation(access);
    const meetingId = params.get("meeting") ?? access.meeting;
    const name = params.get("page") ?? PAGE_OF_ROLE[access.role] ?? (meetingId ? "meeting" : "meetings");
    if (!/^[a-z-]+$/.test(name)) throw new Error("There is no such page.");
    const page = await import(`./pages/${name}.js`);
    if (!signal.aborted) await page.show(root, { meetingId, access, params, signal });
  } catch (error) {
    if (error.status === 401) showSignIn(root, route);
    else root.replaceChildren(h("p", { class: "card problem" }, error.message));
  }
}

function showNavigation(access) {
  const links = Object.entries(NAVIGATION).map(([page, name]) => h("a", { href: address({ page }) }, name));
  document.getElementById("nav").replaceChildren(...(access.role === "admin" ? links : []));
}

// A refused request in any click handler ends here, so that the user reads why.
addEventListener("unhandledrejection", (event) => {
  toast(event.reason?.message ?? "Something went wrong.");
  if (event.reason?.status) event.preventDefault();
});
addEventListener("hashchange", route);
route();
