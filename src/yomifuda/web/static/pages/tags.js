import { get } from "../api.js";
import { button, field, form, h, heading, section } from "../dom.js";
import { edit, editTag } from "../editing.js";
import { number, t } from "../language.js";

export default async function tags() {
  const [{ tags: common }, { banned, merged }] = await Promise.all([get("overview"), get("rules")]);
  const names = common.map(({ label }) => label);
  const rule = (tag, text) =>
    h("li.row.ends", h("span", text),
      button("small", t("Restore", "元に戻す"), () => edit("tags/restore", { tag }, t(`Restored “${tag}”.`, `「${tag}」を元に戻しました。`))));
  const list = (items) => (items.length ? h("ul.lines", items) : h("p.note", t("None yet.", "まだありません。")));
  const other = h("input", { required: true, maxlength: 200 });
  return [
    heading(t("Edit tags", "タグを整理"), t("Choose a tag to ban it, or to merge it into another.", "タグを選んで、除外したり、別のタグに統合したりできます。")),
    h("div.split",
      section(t("Commonest tags", "よく付くタグ"), null, h("div.stack",
        h("div.chips", common.map((tag) =>
          button("chip", [tag.label, h("span.count", number(tag.documents))], () => editTag(tag.label, names), { "data-key": tag.label }))),
        form("form.row", () => editTag(other.value.trim(), names), field(t("Another tag", "ほかのタグ"), other), h("button.plain", t("Edit", "整理"))))),
      h("div",
        section(t("Banned", "除外したタグ"), null, list(banned.map((tag) => rule(tag, tag)))),
        section(t("Merged", "統合したタグ"), null,
          list(Object.entries(merged).flatMap(([into, sources]) => sources.map((tag) => rule(tag, `${tag} → ${into}`))))))),
  ];
}
