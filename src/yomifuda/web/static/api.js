import { language, t } from "./language.js";

export class ApiError extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** Moves a token from the address, where it could be seen or shared, to this tab's storage. */
export function takeToken() {
  if (!location.hash.startsWith("#token=")) return false;
  let token = location.hash.slice("#token=".length);
  try {
    token = decodeURIComponent(token);
  } catch {
    // A token may hold a bare percent sign.
  }
  // A header cannot carry other characters; the server then refuses the token like any wrong one.
  sessionStorage.setItem("token", token.replace(/[^!-~]/g, "?"));
  history.replaceState(null, "", "#/");
  return true;
}

/** Arrays repeat their name, and empty values are left out. */
export function query(values = {}) {
  if (values instanceof URLSearchParams) return values;
  const pairs = Object.entries(values).flatMap(([name, value]) => [value].flat().map((each) => [name, each]));
  return new URLSearchParams(pairs.filter(([, value]) => value != null && value !== ""));
}

async function request(path, values, options = {}) {
  const token = sessionStorage.getItem("token");
  const headers = { ...options.headers, "Accept-Language": language, ...(token && { Authorization: `Bearer ${token}` }) };
  let reply;
  try {
    reply = await fetch(`api/${path}?${query(values)}`, { ...options, headers });
  } catch {
    throw new ApiError(0, t("web.no_answer"));
  }
  if (reply.ok) return reply;
  if (reply.status === 401) dispatchEvent(new Event("refused"));
  const { detail } = await reply.json().catch(() => ({}));
  throw new ApiError(reply.status, detail ?? t("web.server_failed", { status: reply.status }));
}

export const get = async (path, values) => (await request(path, values)).json();

export async function post(path, body, values) {
  const headers = { "Content-Type": "application/json" };
  const text = await (await request(path, values, { method: "POST", headers, body: JSON.stringify(body) })).text();
  return text ? JSON.parse(text) : null;
}

export const upload = (file) => request("upload", { name: file.name }, { method: "POST", body: file });

/** A plain link could not carry the token. */
export async function download(path, values, name) {
  const href = URL.createObjectURL(await (await request(path, values)).blob());
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
