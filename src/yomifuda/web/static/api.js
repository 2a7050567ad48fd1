import { language, t } from "./language.js";
import { currentToken } from "./tokens.js";

export class ApiError extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** Arrays repeat their name, and empty values are left out. */
export function query(values = {}) {
  if (values instanceof URLSearchParams) return values;
  const pairs = Object.entries(values).flatMap(([name, value]) => [value].flat().map((each) => [name, each]));
  return new URLSearchParams(pairs.filter(([, value]) => value != null && value !== ""));
}

async function request(path, values, options = {}) {
  const token = currentToken();
  const headers = { ...options.headers, "Accept-Language": language, ...(token && { Authorization: `Bearer ${token}` }) };
  let reply;
  try {
    reply = await fetch(`api/${path}?${query(values)}`, { ...options, headers });
  } catch {
    throw new ApiError(0, t("web.no_answer"));
  }
  if (reply.ok) return reply;
  const { detail, code } = await reply.json().catch(() => ({}));
  if (reply.status === 401 || (code === "collection.no_reader" && values?.reader)) dispatchEvent(new Event("refused"));
  throw new ApiError(reply.status, detail ?? t("web.server_failed", { status: reply.status }));
}

export const get = async (path, values) => (await request(path, values)).json();

export async function post(path, body, values) {
  const headers = { "Content-Type": "application/json" };
  const text = await (await request(path, values, { method: "POST", headers, body: JSON.stringify(body) })).text();
  return text ? JSON.parse(text) : null;
}

export const upload = (file, values) => request("upload", values, { method: "POST", body: file });

/** A plain link could not carry the token. */
export async function download(path, values, name) {
  const href = URL.createObjectURL(await (await request(path, values)).blob());
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
