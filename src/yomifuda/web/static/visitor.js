// Who is looking: one reader through their link, or the owner, who may also be a reader under a chosen name.

import { get, post } from "./api.js";
import { link, refresh } from "./routes.js";
import { addressOf, currentToken, forgetToken, keepToken, offeredToken } from "./tokens.js";

export const ROUND = 10; // questions

/** `name` is that of a reader whom the server has, or null; `exists` says which. */
export const visitor = { collection: "", status: null, token: null, isOwner: false, name: null, exists: false };

const key = () => `reader:${visitor.collection}`;

export const isSomeoneElse = () => offeredToken() !== null || currentToken() !== visitor.token;

async function session() {
  try {
    return await get("session");
  } catch (error) {
    // An earlier server at this address may have had a token, where this one needs none.
    if (error.status !== 401 || offeredToken() !== null) throw error;
    forgetToken();
    return get("session");
  }
}

export async function identify() {
  const isNewLink = offeredToken() !== null;
  const { name, reader, status } = await session();
  const token = currentToken();
  Object.assign(visitor, { collection: name, status, token, isOwner: reader === null, name: reader, exists: reader !== null });
  keepToken(reader, token);
  if (visitor.isOwner && status.state === "ready") await chooseName(localStorage.getItem(key()));
  if (isNewLink) await leaveLink(reader);
}

/** Takes the token out of the address, where it could be seen or shared. A new reader begins with the quiz. */
async function leaveLink(reader) {
  const quiz = reader !== null && (await get("quiz"));
  history.replaceState(null, "", addressOf(reader, link(quiz.question && quiz.answers.length < ROUND ? "quiz" : "")));
  refresh();
}

/** The owner's own name as a reader. One that the server lacks is dropped, or with `mayBeNew` added. */
export async function chooseName(given, mayBeNew = false) {
  let name = given && (await get("quiz", { reader: given })).reader;
  if (name === null && mayBeNew) {
    await post("readers/add", { name: given });
    name = given;
  }
  Object.assign(visitor, { name, exists: name !== null });
  if (name === null) localStorage.removeItem(key());
  else localStorage.setItem(key(), name);
}

export function signOut() {
  forgetToken();
  refresh();
}

export const asReader = () => (visitor.exists ? { reader: visitor.name } : {});

/** `known` is null to take an answer back. Gives the quiz as it then stands. */
export const answer = (term, known) => post("answer", { term, known }, asReader());
