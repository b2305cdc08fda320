// Requests to the server, with this tab's token.
import { h } from "./dom.js";

// A header cannot carry other characters. Without a token the server refuses, which leads to signing in.
const SENDABLE = /^[ -~\xa0-\xff]*$/;

const keptToken = () => sessionStorage.getItem("token") ?? localStorage.getItem("token");

export const hasToken = () => keptToken() !== null;

function token() {
  const kept = keptToken() ?? "";
  return SENDABLE.test(kept) ? kept : "";
}

export function useToken(value) {
  sessionStorage.setItem("token", value);
}

/** Only the admin's token is kept for other tabs. A participant's link stays in its own. */
export function keepToken() {
  localStorage.setItem("token", token());
}

export function signOut() {
  sessionStorage.removeItem("token");
  localStorage.removeItem("token");
  location.reload();
}

// Signing out holds for every tab with that token, or the next page opened in one would store it again.
addEventListener("storage", ({ key, oldValue, newValue }) => {
  if (key === "token" && newValue === null && [oldValue, null].includes(keptToken())) signOut();
});

/** For meetings and events. `crypto.randomUUID` exists only on HTTPS and localhost. */
export function randomId(words = 1) {
  return Array.from(crypto.getRandomValues(new Uint32Array(words)), (word) => word.toString(36)).join("-");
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
async function request(path, { body, method = body === undefined ? "GET" : "POST", signal } = {}) {
  const isJson = body !== undefined && !(body instanceof Blob);
  const headers = { Authorization: `Bearer ${token()}`, ...(isJson && { "Content-Type": "application/json" }) };
  const response = await fetch(path, { method, headers, signal, body: isJson ? JSON.stringify(body) : body }).catch(
    lost,
  );
  if (response.ok) return response;
  const refusal = await response.json().catch(() => ({}));
  throw failure(refusal.detail ?? `The server answered ${response.status}.`, response.status);
}

function failure(message, status) {
  return Object.assign(new Error(message), { status });
}

/** The network can fail in the middle of an answer too, and a hotel's login page can stand in for one. */
function lost(error) {
  throw error.name === "AbortError" ? error : failure("The server cannot be reached.", 0);
}

/** A failure that passes by itself, as opposed to a refusal. */
export function isPassing({ status }) {
  return status === 0 || status === 429 || status >= 500;
}

export async function api(path, options) {
  const response = await request(path, options);
  return response.status === 204 ? null : response.json().catch(lost);
}

export async function fileFrom(path, options) {
  return (await request(path, options)).blob().catch(lost);
}

/** The values of an answer that has one a line, as they arrive. */
export async function* streamed(path, options) {
  const reader = (await request(path, options)).body.pipeThrough(new TextDecoderStream()).getReader();
  const next = () => reader.read().catch(lost);
  let rest = "";
  for (let piece = await next(); !piece.done; piece = await next()) {
    const lines = (rest + piece.value).split("\n");
    rest = lines.pop();
    yield* lines.map((line) => JSON.parse(line));
  }
}

export async function download(path, fileName, options) {
  const url = URL.createObjectURL(await fileFrom(path, options));
  h("a", { href: url, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

export function openSocket(meeting, rest) {
  const url = new URL(`ws/meetings/${encodeURIComponent(meeting)}${rest}`, location.href);
  url.protocol = url.protocol.replace("http", "ws");
  const encoded = encodeURIComponent(token()).replaceAll("(", "%28").replaceAll(")", "%29");
  return new WebSocket(url, ["meeting-monitor", `bearer.${encoded}`]);
}
