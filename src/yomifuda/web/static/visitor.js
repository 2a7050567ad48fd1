// Who is looking: one reader through their link, or the owner, who may also be a reader under a chosen name.

import { get, post } from "./api.js";

export const visitor = { collection: "", status: null, isOwner: false, name: null, exists: false };

const key = () => `reader:${visitor.collection}`;

export async function identify() {
  const { name, reader, status } = await get("session");
  Object.assign(visitor, { collection: name, status, isOwner: reader === null, name: reader, exists: reader !== null });
  if (visitor.isOwner && status.state === "ready") await chooseName(localStorage.getItem(key()));
}

export async function chooseName(name) {
  const exists = name !== null && (await get("quiz", { reader: name })).answers.length > 0;
  Object.assign(visitor, { name, exists });
  if (name === null) localStorage.removeItem(key());
  else localStorage.setItem(key(), name);
}

/** The API refuses to fit anything to a reader that it has not met. */
export const asReader = () => (visitor.exists ? { reader: visitor.name } : {});

export async function answer(term, known) {
  const quiz = await post("answer", { term, known }, { reader: visitor.name });
  visitor.exists = true;
  return quiz;
}
