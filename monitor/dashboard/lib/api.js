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

export function forgetToken() {
  sessionStorage.removeItem("token");
  localStorage.removeItem("token");
}

/** The fields that are set, as "?name=value". */
export function query(fields) {
  return `?${new URLSearchParams(Object.entries(fields).filter(([, value]) => value))}`;
}

export function meetingPath(id, rest = "") {
  return `api/meetings/${encodeURIComponent(id)}${rest}`;
}

/**
 * A `body` that is not a Blob is sent as JSON. A refusal throws an error with the server's words and `status`,
 * which is 0 when the server cannot be reached.
 */
export async function request(path, { body, method = body === undefined ? "GET" : "POST", signal } = {}) {
  const isJson = body !== undefined && !(body instanceof Blob);
  const headers = { Authorization: `Bearer ${token()}`, ...(isJson && { "Content-Type": "application/json" }) };
  const response = await fetch(path, { method, headers, signal, body: isJson ? JSON.stringify(body) : body }).catch(
    (error) => Promise.reject(error.name === "AbortError" ? error : failure("The server cannot be reached.", 0)),
  );
  if (response.ok) return response;
  const refusal = await response.json().catch(() => ({}));
  throw failure(refusal.detail ?? `The server answered ${response.status}.`, response.status);
}

function failure(message, status) {
  return Object.assign(new Error(message), { status });
}

export async function api(path, options) {
  const response = await request(path, options);
  return response.status === 204 ? null : response.json();
}

/** The values of an answer that has one a line, as they arrive. */
export async function* streamed(path, options) {
  const reader = (await request(path, options)).body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
    const lines = (rest + piece.value).split("\n");
    rest = lines.pop();
    yield* lines.map((line) => JSON.parse(line));
  }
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
