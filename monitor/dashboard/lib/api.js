// Requests to the server, with this tab's token.
import { h } from "./dom.js";

const token = () => sessionStorage.getItem("token") ?? localStorage.getItem("token") ?? "";

export function useToken(value) {
  sessionStorage.setItem("token", value);
}

/** Only the admin's token is kept for other tabs. A participant's link stays in its own. */
export function keepToken() {
  localStorage.setItem("token", token());
}

export function meetingPath(id, rest = "") {
  return `api/meetings/${encodeURIComponent(id)}${rest}`;
}

/** A `body` that is not a Blob is sent as JSON. A refusal throws an error with the server's words and `status`. */
export async function request(path, { body, method = body === undefined ? "GET" : "POST", signal } = {}) {
  const isJson = body !== undefined && !(body instanceof Blob);
  const headers = { Authorization: `Bearer ${token()}`, ...(isJson && { "Content-Type": "application/json" }) };
  const response = await fetch(path, { method, headers, signal, body: isJson ? JSON.stringify(body) : body });
  if (response.ok) return response;
  const refusal = await response.json().catch(() => ({}));
  throw Object.assign(new Error(refusal.detail ?? `The server answered ${response.status}.`), {
    status: response.status,
  });
}

export async function api(path, options) {
  const response = await request(path, options);
  return response.status === 204 ? null : response.json();
}

export async function download(path, fileName, options) {
  const url = URL.createObjectURL(await (await request(path, options)).blob());
  h("a", { href: url, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

export function openSocket(path) {
  const url = new URL(path, location.href);
  url.protocol = url.protocol.replace("http", "ws");
  const encoded = encodeURIComponent(token()).replaceAll("(", "%28").replaceAll(")", "%29");
  return new WebSocket(url, ["meeting-monitor", `bearer.${encoded}`]);
}
