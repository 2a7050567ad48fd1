// Which token a tab sends. The browser keeps the owner's and each reader's apart, and the address says whose applies:
// `?reader=NAME` follows every link into a new tab, and is worth nothing in another browser.

const PREFIX = "#token=";
const NO_SUCH_TOKEN = "?"; // with none at all, a server that has no access token would see its owner

const addressedReader = () => new URLSearchParams(location.search).get("reader") || null;
const slot = (reader) => `token:${location.pathname}:${reader ?? ""}`;

export const linkWith = (token) => `${location.origin}${location.pathname}${PREFIX}${encodeURIComponent(token)}`;
export const hasOwnersToken = () => localStorage.getItem(slot(null)) !== null;

/** That of a link which was just opened, or null. */
export function offeredToken() {
  if (!location.hash.startsWith(PREFIX)) return null;
  let token = location.hash.slice(PREFIX.length);
  try {
    token = decodeURIComponent(token);
  } catch {
    // A token may hold a bare percent sign.
  }
  // A header cannot carry other characters; the server then refuses the token like any wrong one.
  return token.replace(/[^!-~]/g, "?") || NO_SUCH_TOKEN;
}

export function currentToken() {
  const reader = addressedReader();
  return offeredToken() ?? localStorage.getItem(slot(reader)) ?? (reader === null ? "" : NO_SUCH_TOKEN);
}

/** For one that the server accepted. `reader` is null for the owner. */
export const keepToken = (reader, token) => localStorage.setItem(slot(reader), token);
export const forgetToken = () => localStorage.removeItem(slot(addressedReader()));

export const addressOf = (reader, hash) =>
  `${location.pathname}${reader === null ? "" : `?${new URLSearchParams({ reader })}`}${hash}`;
