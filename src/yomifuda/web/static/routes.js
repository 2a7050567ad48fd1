import { query } from "./api.js";

export function link(page, values) {
  const rest = String(query(values));
  return `#/${page}${rest && `?${rest}`}`;
}

export function current() {
  const [, page, rest] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/s);
  return { page, params: new URLSearchParams(rest) };
}

export function go(page, values) {
  location.hash = link(page, values);
}

/** Draws the present page again, after a change on the server. */
export const refresh = () => dispatchEvent(new Event("refresh"));

export const wherePairs = (where) =>
  Object.entries(where).flatMap(([column, values]) => values.map((value) => JSON.stringify([column, value])));
