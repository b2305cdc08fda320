import { useToken } from "../lib/api.js";
import { fill, form, h } from "../lib/dom.js";

export function showSignIn(root, retry) {
  const submit = ({ token }) => {
    useToken(token.trim());
    retry();
  };
  fill(
    root,
    h(
      "section",
      { class: "card narrow stack" },
      h("h1", {}, "Sign in"),
      h("p", { class: "muted" }, "Open the link that the server printed when it started, or enter its token."),
      form(
        submit,
        h("label", {}, "Token", h("input", { name: "token", type: "password", required: true, autocomplete: "off" })),
        h("button", { class: "primary" }, "Sign in"),
      ),
    ),
  );
}
