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
  const rename = (label) => edit("topics/rename", { topic: topic.number, label }, t("Renamed.", "名前を変更しました。"));
  dialog(t("Rename the topic", "トピックの名前を変更"),
    form("form.stack", () => rename(input.value), field(t("Name", "名前"), input),
      h("div.row", h("button.primary", t("Save", "保存")), button("plain", t("Use the automatic name", "自動の名前に戻す"), () => rename(null)))));
  input.select();
}

export function editTag(tag, others) {
  const input = h("input", { required: true, maxlength: 200, list: "other-tags" });
  const merge = () => edit("tags/merge", { tag, into: input.value }, t(`Merged “${tag}”.`, `「${tag}」を統合しました。`));
  const ban = () => edit("tags/ban", { tag }, t(`Banned “${tag}”.`, `「${tag}」を除外しました。`));
  dialog(tag,
    form("form.stack", merge, field(t("Merge into this tag", "統合先のタグ"), input),
      h("datalist", { id: "other-tags" }, others.filter((other) => other !== tag).map((value) => h("option", { value }))),
      h("div.row", h("button.primary", t("Merge", "統合する")), button("danger", t("Ban this tag", "このタグを除外"), ban)),
      h("p.note", t("Either can be taken back under “Edit tags” in the overview.", "どちらも、概要の「タグを整理」から元に戻せます。"))));
}
