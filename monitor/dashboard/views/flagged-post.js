// One alert of the review queue: why it was raised, the verdicts, and its posts among their neighbours.
import { alertName, alertText, SIGNS } from "../lib/alerts.js";
import { api, meetingPath } from "../lib/api.js";
import { button } from "../lib/controls.js";
import { fillWhenReady, h } from "../lib/dom.js";
import { shortened } from "../lib/format.js";
import { address, outsideLink } from "../lib/links.js";

export function flaggedPost({ meeting, title, alert }, decide) {
  const key = (letter) => h("kbd", { "aria-hidden": "true" }, letter);
  const verdict = (text, letter, wrong) =>
    button([text, key(letter)], () => decide(wrong), {
      class: wrong ? null : "primary",
      "aria-keyshortcuts": letter,
    });
  const source = alert.url && outsideLink(alert.url, ["Open the post", key("O")]);
  source?.setAttribute("data-open", "");
  const posts = h("div", { class: "stack" });
  fillWhenReady(posts, api(meetingPath(meeting, `/alerts/${alert.id}/context`)), inContext, "Loading the posts…");
  return [
    h("h2", {}, h("a", { href: address({ meeting }) }, title ?? meeting)),
    h(
      "div",
      { class: `alert ${alert.severity}` },
      h("strong", {}, `${SIGNS[alert.severity]} ${alertName(alert.kind)}`),
      h("p", {}, alertText(alert)),
      h("p", { class: "advice" }, alert.next_step),
    ),
    h(
      "div",
      { class: "row spread" },
      h("div", { class: "row" }, verdict("Confirm", "C", false), verdict("Dismiss", "D", true), source),
      h("span", { class: "muted small keys" }, "Next", h("kbd", {}, "J"), " Previous", h("kbd", {}, "K")),
    ),
    posts,
  ];
}

function inContext({ anchor, posts }) {
  return [
    anchor &&
      h(
        "details",
        {},
        h("summary", { class: "clipped" }, `The thread began: ${shortened(anchor, 300)}`),
        h("p", { class: "post" }, anchor),
      ),
    !posts.some((one) => one.flagged) && h("p", { class: "muted" }, "The flagged post has been deleted."),
    posts.map(post),
  ];
}

function post({ number, speaker, text, url, flagged, on_topic: onTopic }) {
  const strays = !flagged && onTopic === false;
  return h(
    "article",
    { class: `post ${flagged ? "flagged" : ""} ${strays ? "stray" : ""}` },
    h(
      "p",
      { class: "row small" },
      h("strong", {}, speaker),
      url ? outsideLink(url, `#${number}`) : `#${number}`,
      flagged && h("span", { class: "tag warning" }, "Flagged"),
      strays && h("span", { class: "tag warning" }, "Also off topic"),
    ),
    h("p", {}, text),
  );
}
