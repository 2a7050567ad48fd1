import { get, post } from "../api.js";
import { bar, button, dialog, field, form, h, heading, section, toast } from "../dom.js";
import { edit } from "../editing.js";
import { counted, documents, percent, t } from "../language.js";
import { link, refresh } from "../routes.js";
import { chooseName, visitor } from "../visitor.js";

async function copyLink({ name, token }) {
  const address = `${location.origin}${location.pathname}#token=${encodeURIComponent(token)}`;
  try {
    await navigator.clipboard.writeText(address);
    toast(t(`Copied the link for ${name}.`, `${name}さんのリンクをコピーしました。`));
  } catch {
    // There is no clipboard over plain HTTP from another computer.
    const input = h("input", { value: address, readonly: true });
    dialog(name, field(t("Copy this link", "このリンクをコピーしてください"), input));
    input.select();
  }
}

function confirmDeletion({ name }) {
  const remove = async () => {
    await post("readers/delete", { name });
    await chooseName(visitor.name); // the owner may have deleted their own answers
    refresh();
  };
  const box = dialog(t(`Delete ${name}?`, `${name}さんを削除しますか`), h("div.stack",
    h("p", t("Their answers go, and their link stops working.", "回答は消え、リンクも使えなくなります。")),
    h("div.row", button("plain", t("Cancel", "やめる"), () => box.close()), button("danger", t("Delete", "削除する"), remove))));
}

const member = (reader) =>
  h("li.row.ends.member",
    h("div", h("b", reader.name), h("p.note", reader.answers
      ? t(`${counted(reader.answers, "answer")}, ${reader.known} known`, `${reader.answers}問中${reader.known}語を知っている`) : t("No answers yet", "未回答"))),
    h("div.row.tight", button("small", t("Copy link", "リンクをコピー"), () => copyLink(reader)), button("quiet", t("Delete", "削除"), () => confirmDeletion(reader))));

const gap = (each) =>
  h("li", h("a.estimate", { href: link("browse", { q: each.term }) },
    h("span", each.term, h("small.note", documents(each.documents),
      each.said_unknown > 0 && t(` · ${each.said_unknown} said so`, `・${each.said_unknown}人が「知らない」`))),
    bar(each.share_lacking), h("span.count", h("b", percent(each.share_lacking)))));

export default async function team() {
  const { readers, gaps } = await get("team");
  const input = h("input", { required: true, maxlength: 200, "data-key": "name" });
  const add = () => edit("readers/add", { name: input.value }, t("Added.", "追加しました。"));
  return [
    heading(t("Team", "チーム"), t("Each reader's link shows and changes only their own answers, and cannot edit the collection.",
      "読者ごとのリンクでは、本人の回答だけを見たり変えたりできます。コレクションは編集できません。")),
    h("div.split.even",
      section(t("Readers", "読者"), null, h("div.stack",
        form("form.row", add, field(t("New reader's name", "追加する読者の名前"), input), h("button.primary", t("Add", "追加"))),
        h("ul.lines", readers.map(member)))),
      section(t("Terms that most lack", "知らない人が多い用語"), t("Estimated share of readers", "知らない人の割合（推定）"),
        gaps.length ? h("ol.lines", gaps.map(gap)) : h("p.empty", t("These appear once someone has taken the quiz.", "誰かがクイズに答えると表示されます。")))),
  ];
}
