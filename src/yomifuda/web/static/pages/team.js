import { get, post } from "../api.js";
import { bar, button, dialog, field, form, h, heading, section, toast } from "../dom.js";
import { edit } from "../editing.js";
import { documents, percent, t } from "../language.js";
import { link, refresh } from "../routes.js";
import { chooseName, visitor } from "../visitor.js";

async function copyLink({ name, token }) {
  const address = `${location.origin}${location.pathname}#token=${encodeURIComponent(token)}`;
  try {
    await navigator.clipboard.writeText(address);
    toast(t("web.link_copied", { name }));
  } catch {
    // There is no clipboard over plain HTTP from another computer.
    const input = h("input", { value: address, readonly: true });
    dialog(name, field(t("web.copy_this_link"), input));
    input.select();
  }
}

function confirmDeletion({ name }) {
  const remove = async () => {
    await post("readers/delete", { name });
    await chooseName(visitor.name); // the owner may have deleted their own answers
    refresh();
  };
  const box = dialog(t("web.confirm_deletion", { name }), h("div.stack",
    h("p", t("web.deletion_note")),
    h("div.row", button("plain", t("web.cancel"), () => box.close()), button("danger", t("web.delete_button"), remove))));
}

const member = (reader) =>
  h("li.row.ends.member",
    h("div", h("b", reader.name), h("p.note", reader.answers
      ? t("web.answers_known", { answers: reader.answers, known: reader.known }) : t("web.unanswered"))),
    h("div.row.tight", button("small", t("web.copy_link"), () => copyLink(reader)), button("quiet", t("web.delete"), () => confirmDeletion(reader))));

const gap = (each) =>
  h("li", h("a.estimate", { href: link("browse", { q: each.term }) },
    h("span", each.term, h("small.note",
      each.said_unknown === 0 ? documents(each.documents) : t("web.said_unknown", { documents: each.documents, readers: each.said_unknown }))),
    bar(each.share_lacking), h("span.count", h("b", percent(each.share_lacking)))));

export default async function team() {
  const { readers, gaps } = await get("team");
  const input = h("input", { required: true, maxlength: 200, "data-key": "name" });
  const add = () => edit("readers/add", { name: input.value }, t("web.added"));
  return [
    heading(t("web.team"), t("web.team_lead")),
    h("div.split.even",
      section(t("web.readers"), null, h("div.stack",
        form("form.row", add, field(t("web.new_reader"), input), h("button.primary", t("web.add"))),
        h("ul.lines", readers.map(member)))),
      section(t("web.terms_that_most_lack"), t("web.gaps_note"),
        gaps.length ? h("ol.lines", gaps.map(gap)) : h("p.empty", t("web.no_gaps")))),
  ];
}
