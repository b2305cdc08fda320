import { api, download, request } from "../lib/api.js";
import { emptyState, fill, h, useStylesheet } from "../lib/dom.js";
import { count, label } from "../lib/format.js";
import { address } from "../lib/links.js";

const TABLES = ["calls", "groups", "agreement", "replicability", "steps", "trend", "sample"];

export async function show(root, { signal }) {
  useStylesheet("static/styles/adherence.css");
  const heading = h("h1", { class: "heading" }, "Cohorts");
  const scripts = await api("api/cohort/scripts");
  if (!scripts.length) return fill(root, heading, nothingYet());

  const option = ({ script, title, calls }) => h("option", { value: script }, `${title} (${count(calls, "call")})`);
  const script = h(
    "select",
    { onchange: draw },
    scripts.map(option),
    scripts.length > 1 && h("option", { value: "" }, "All scripts"),
  );
  const roster = h("input", { type: "file", onchange: draw });
  const table = h(
    "select",
    {},
    TABLES.map((name) => h("option", { value: name }, label(name))),
  );
  const report = h("div", { role: "status" });
  const path = (form) => `api/cohort/report?${new URLSearchParams({ script: script.value, form })}`;
  const options = () => ({ method: "POST", body: roster.files[0], signal });
  const save = (name, form, file) =>
    h("button", { type: "button", onclick: () => download(path(form()), file(), options()) }, name);

  async function draw() {
    const place = h("div", {}, h("p", { class: "muted" }, "Working out the report…"));
    fill(report, place);
    try {
      const srcdoc = await (await request(path("html"), options())).text();
      fill(place, h("iframe", { class: "cohort-report", title: "Cohort report", sandbox: "", srcdoc }));
    } catch (error) {
      fill(place, h("p", { class: "card problem" }, error.message));
    }
  }

  const controls = h(
    "div",
    { class: "card row toolbar" },
    h("label", {}, "Script", script),
    h("label", {}, "Table of meeting, coach, site and study (optional)", roster),
    h("label", {}, "CSV table", table),
    save(
      "Download CSV",
      () => table.value,
      () => `cohort-${table.value}.csv`,
    ),
    save(
      "Download report",
      () => "html",
      () => "cohort.html",
    ),
  );
  fill(root, heading, controls, report);
  await draw();
}

function nothingYet() {
  return emptyState(
    "No call with a script has ended yet",
    h("p", { class: "muted" }, "Once calls have ended, live or uploaded, their coaches are compared here."),
    h(
      "p",
      { class: "row" },
      h("a", { class: "button", href: address({ page: "start", kind: "coaching" }) }, "New coaching call"),
    ),
  );
}
