import { api, download, fileFrom } from "../lib/api.js";
import { button, emptyState, field, select } from "../lib/controls.js";
import { fill, fillWhenReady, h } from "../lib/dom.js";
import { count, label } from "../lib/format.js";
import { address } from "../lib/links.js";

const TABLES = ["calls", "groups", "agreement", "replicability", "steps", "trend", "sample"];

export async function show(root, { signal }) {
  const heading = h("h1", { class: "heading" }, "Cohorts");
  const scripts = await api("api/cohort/scripts", { signal });
  if (!scripts.length) return fill(root, heading, nothingYet());

  const options = scripts.map(({ script, title, calls }) => [script, `${title} (${count(calls, "call")})`]);
  const script = select({ onchange: draw }, scripts.length > 1 ? [...options, ["", "All scripts"]] : options);
  const roster = h("input", { type: "file", onchange: draw });
  const table = select(
    {},
    TABLES.map((name) => [name, label(name)]),
  );
  const report = h("div", { class: "cohort-report" });
  const path = (form) => `api/cohort/report?${new URLSearchParams({ script: script.value, form })}`;
  const request = () => ({ method: "POST", body: roster.files[0], signal });
  const save = (form, fileName) => download(path(form), fileName, request());

  function draw() {
    const page = fileFrom(path("html"), request()).then((file) => file.text());
    const frame = (srcdoc) => h("iframe", { title: "Cohort report", sandbox: "", srcdoc });
    return fillWhenReady(report, page, frame, "Working out the report…");
  }

  const controls = h(
    "div",
    { class: "card row toolbar" },
    field("Script", script),
    field("Table of meeting, coach, site and study (optional)", roster),
    field("CSV table", table),
    button("Download CSV", () => save(table.value, `cohort-${table.value}.csv`)),
    button("Download report", () => save("html", "cohort.html")),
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
