import { hasToken, useToken } from "../lib/api.js";
import { field, form } from "../lib/controls.js";
import { fill, h } from "../lib/dom.js";

export function showSignIn(root, retry) {
  const submit = ({ token }) => {
    useToken(token.trim());
    retry();
  };
  const input = h("input", { name: "token", type: "password", required: true, autocomplete: "off" });
  fill(
    root,
    h(
      "section",
      { class: "card narrow stack" },
      h("h1", {}, "Sign in"),
      h("p", { class: "muted" }, "Open the link that the server printed when it started, or enter its token."),
      hasToken() && h("p", { class: "problem", role: "alert" }, "That link or token is not valid, or no longer is."),
      form(submit, field("Token", input), h("button", { class: "primary" }, "Sign in")),
    ),
  );
  input.focus();
}
