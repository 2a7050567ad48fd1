// The owner's corrections, and taking them back.

import { get, post } from "./api.js";
import { button, dialog, field, form, h, toast } from "./dom.js";
import { t } from "./language.js";
import { refresh } from "./routes.js";

export async function edit(path, body, done) {
  await post(path, body);
  toast(done);
  refresh();
}

const editName = ({ kind, name }) => t(`web.edit_of_${kind}`, { name });

/** Names the latest edit, and takes it back. Nothing if there is none. */
export async function undoButton() {
  const [latest] = await get("edits");
  const undo = async () => {
    toast(t("web.edit_undone", { edit: editName(await post("undo", {})) }));
    refresh();
  };
  return latest && button("small.undo", t("web.undo_edit", { edit: editName(latest) }), undo, { "data-key": "undo" });
}

/** An edit that can be undone. `done` words the server's reply. */
export async function correct(path, body, done) {
  const message = done(await post(path, body));
  refresh();
  toast(message, await undoButton());
}

export const nameInput = (attributes = {}) => h("input", { required: true, maxlength: 200, autocomplete: "off", ...attributes });

export function renameTopic(topic) {
  const input = nameInput({ value: topic.label });
  const rename = (label) => correct("topics/rename", { topic: topic.number, label }, () => t("web.renamed"));
  dialog(t("web.rename_the_topic"),
    form("form.stack", () => rename(input.value), field(t("web.name"), input),
      h("div.row", h("button.primary", t("web.save")), button("plain", t("web.use_the_automatic_name"), () => rename(null)))));
  input.select();
}

export const countOf = async (filter) => (await get("search", { ...filter, limit: 1 })).total;

async function requireTag(tag, code) {
  if (!(await countOf({ about: tag }))) throw new Error(t(code, { tag }));
}

/** Merges, renames or bans a tag throughout the collection. */
export async function editTag(tag, others) {
  await requireTag(tag, "web.no_such_tag");
  const count = await countOf({ tag });
  const input = nameInput({ list: "other-tags" });
  const join = (code) => correct("tags/merge", { tag, into: input.value }, () => t(code, { tag, into: input.value, count }));
  const merge = async () => {
    await requireTag(input.value, "web.no_tag_to_merge_into");
    await join("web.tag_merged");
  };
  const rename = () => input.reportValidity() && join("web.tag_renamed");
  const ban = () => correct("tags/ban", { tag }, () => t("web.tag_banned", { tag, count }));
  dialog(tag,
    form("form.stack", merge, h("p.scope", t("web.tag_edit_scope", { count })), field(t("web.merge_into_this_tag"), input),
      h("datalist", { id: "other-tags" }, others.filter((other) => other !== tag).map((value) => h("option", { value }))),
      h("div.row", h("button.primary", t("web.merge")), button("plain", t("web.rename"), rename), button("danger", t("web.ban_this_tag"), ban)),
      h("p.note", t("web.edit_tag_note"))));
}
