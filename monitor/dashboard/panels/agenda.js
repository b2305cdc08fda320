import { button } from "../lib/controls.js";
import { fill, h, keyedList, setText } from "../lib/dom.js";
import { clock } from "../lib/format.js";
import { bar } from "../views/bars.js";
import { showDetails } from "../views/meeting-form.js";

export default {
  title: "Agenda",
  analyzer: "agenda",
  order: 20,
  showsWithoutReading: true,
  applies: ({ info, isAdmin }) => info.agenda?.length > 0 || (isAdmin && info.kind === "meeting" && !info.ended),
  mount(body, meeting) {
    const list = h("div", { class: "stack", role: "list" });
    const edit = button("", () => showDetails(meeting));
    const show = keyedList(
      list,
      (item) => item.at,
      () => h("div", { role: "listitem" }),
      (element, item) => fillItem(element, item, meeting),
    );
    body.append(list, edit);
    return (reading) => {
      const isNow = (at) => at === reading.current && !meeting.info.ended;
      show((reading?.items ?? []).map((item, at) => ({ ...item, at, now: isNow(at) })));
      setText(edit, meeting.info.agenda?.length ? "Edit the agenda" : "Add an agenda");
      edit.hidden = !meeting.isAdmin || meeting.info.ended;
    };
  },
};

function fillItem(element, { at, title, minutes, seconds, reached, overrun, began, now }, meeting) {
  const name = `${at + 1}. ${title}`;
  const planned = minutes && clock(60 * minutes);
  const time =
    reached && seconds !== null
      ? [clock(seconds), planned].filter(Boolean).join(" of ")
      : planned && `${planned} planned`;
  element.ariaCurrent = now ? "step" : null;
  fill(
    element,
    h(
      "div",
      { class: "row spread" },
      reached && began
        ? button(name, () => meeting.jumpTo(began), { class: "link", title: "Show where it began" })
        : h("span", {}, name),
      h(
        "span",
        { class: "row small" },
        now && h("span", { class: "tag good" }, "now"),
        overrun && h("span", { class: "tag warning" }, "over time"),
        !reached && h("span", { class: "tag" }, "not reached"),
        time,
      ),
    ),
    planned && reached && seconds !== null && bar([seconds / 60 / minutes, overrun ? "warning" : "accent"]),
  );
}
