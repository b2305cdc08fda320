// The forums that are watched, and the way to add one.
import { api } from "../lib/api.js";
import { button, field, form } from "../lib/controls.js";
import { fill, h } from "../lib/dom.js";
import { address } from "../lib/links.js";

export function forumsView(access, signal) {
  const element = h("section", { class: "stack divided", "aria-label": "Forums" });
  const explain = (text) => fill(element, h("p", { class: "muted" }, text));

  async function add({ url }) {
    const { meeting } = await api("api/forums", { body: { url } });
    location.hash = address(meeting ? { meeting } : { page: "meetings", kind: "forum" });
  }

  async function draw() {
    const { hosts, watches } = await api("api/forums", { signal });
    const allowed = hosts.length ? `This server may read from ${hosts.join(", ")}.` : "No forum's host is allowed yet.";
    const hint = [
      `${allowed} To allow one, start the server with `,
      h("code", {}, `--set 'forums.hosts=["forum.example.org"]'`),
      ".",
    ];
    const url = h("input", {
      name: "url",
      type: "url",
      required: true,
      placeholder: "https://forum.example.org/c/help/5",
    });
    const adding = form(
      add,
      field("Address of a Discourse topic or category, or of a feed", url, hint),
      h("button", { class: "primary" }, "Watch"),
    );
    fill(element, h("h2", {}, "Watch a forum"), adding, watches.map(row));
  }

  function row({ id, url, removable, problem }) {
    const stop = () => api(`api/forums/${id}`, { method: "DELETE" }).then(draw);
    const line = h(
      "div",
      { class: "row spread" },
      h("span", {}, url),
      removable && button("Stop watching", stop, { class: "small" }),
    );
    return [line, problem && h("p", { class: "problem small" }, problem)];
  }

  if (access.workspace) explain("Only the server's admin can watch a forum's address.");
  else
    draw().catch((error) =>
      explain(error.status === 404 ? "Watching forums is turned off on this server." : error.message),
    );
  return element;
}
