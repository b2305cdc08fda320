// What an alert is called, and when it counts.
import { label } from "./format.js";

export const SIGNS = { critical: "✖\uFE0E", warning: "⚠\uFE0E", info: "ⓘ" };
const ALERT_NAMES = {
  drift: "Off topic",
  overload: "Too much at once",
  dominance: "One voice dominates",
  pace: "Speaking fast",
  silence: "Someone is quiet",
  overrun: "Over time",
};

export function alertName(kind) {
  return ALERT_NAMES[kind] ?? label(kind);
}

export function alertText({ message, keywords }) {
  return keywords.length ? `${message} About: ${keywords.join(", ")}.` : message;
}

export function isPressing(alert) {
  return alert.severity !== "info";
}

export function needsAttention(alert) {
  return isPressing(alert) && alert.status === "active" && !alert.acknowledged;
}

/** Whether it counts in looking back on the meeting. */
export function stands(alert) {
  return isPressing(alert) && alert.status !== "withdrawn" && !alert.wrong;
}

/** Tells apart the alerts of several meetings. */
export function alertKey({ meeting, alert }) {
  return `${meeting} ${alert.id}`;
}
