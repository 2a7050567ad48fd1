// The owner's corrections.

import { post } from "./api.js";
import { button, dialog, field, form, h, toast } from "./dom.js";
import { t } from "./language.js";
import { refresh } from "./routes.js";

export async function edit(path, body, done) {
  await post(path, body);
  toast(done);
  refresh();
}

export function renameTopic(topic) {
  const input = h("input", { value: topic.label, required: true, maxlength: 200 });
  const rename = (label) => edit("topics/rename", { topic: topic.number, label }, t("web.renamed"));
  dialog(t("web.rename_the_topic"),
    form("form.stack", () => rename(input.value), field(t("web.name"), input),
      h("div.row", h("button.primary", t("web.save")), button("plain", t("web.use_the_automatic_name"), () => rename(null)))));
  input.select();
}

export function editTag(tag, others) {
  const input = h("input", { required: true, maxlength: 200, list: "other-tags" });
  const merge = () => edit("tags/merge", { tag, into: input.value }, t("web.tag_merged", { tag }));
  const ban = () => edit("tags/ban", { tag }, t("web.tag_banned", { tag }));
  dialog(tag,
    form("form.stack", merge, field(t("web.merge_into_this_tag"), input),
      h("datalist", { id: "other-tags" }, others.filter((other) => other !== tag).map((value) => h("option", { value }))),
      h("div.row", h("button.primary", t("web.merge")), button("danger", t("web.ban_this_tag"), ban)),
      h("p.note", t("web.edit_tag_note"))));
}
