import { get } from "../api.js";
import { button, field, form, h, heading, section } from "../dom.js";
import { correct, editTag, undoButton } from "../editing.js";
import { number, t } from "../language.js";

export default async function tags() {
  const [{ tags: common }, { banned, merged }, undo] = await Promise.all([get("overview"), get("rules"), undoButton()]);
  const names = common.map(({ label }) => label);
  const rule = (tag, text) =>
    h("li.row.ends", h("span", text),
      button("small", t("web.restore"), () => correct("tags/restore", { tag }, () => t("web.tag_restored", { tag }))));
  const list = (items) => (items.length ? h("ul.lines", items) : h("p.note", t("web.none_yet")));
  const other = h("input", { required: true, maxlength: 200 });
  return [
    heading(t("web.edit_tags"), t("web.edit_tags_lead"), undo),
    h("div.split",
      section(t("web.commonest_tags"), null, h("div.stack",
        h("div.chips", common.map((tag) =>
          button("chip", [tag.label, h("span.count", number(tag.documents))], () => editTag(tag.label, names), { "data-key": tag.label }))),
        form("form.row", () => editTag(other.value.trim(), names), field(t("web.another_tag"), other), h("button.plain", t("web.edit"))))),
      h("div",
        section(t("web.banned"), null, list(banned.map((tag) => rule(tag, tag)))),
        section(t("web.merged"), null,
          list(Object.entries(merged).flatMap(([into, sources]) => sources.map((tag) => rule(tag, `${tag} → ${into}`))))))),
  ];
}
