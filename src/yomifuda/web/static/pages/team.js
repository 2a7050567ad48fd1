import { get, post } from "../api.js";
import { bar, button, dialog, field, form, h, heading, section, toast } from "../dom.js";
import { edit } from "../editing.js";
import { documents, percent, t } from "../language.js";
import { link, refresh } from "../routes.js";
import { linkWith } from "../tokens.js";
import { chooseName, signOut, visitor } from "../visitor.js";

const LOOPBACK = /^(localhost|127\.[\d.]+|\[::1\])$/;

async function copyLink({ name, token }) {
  const address = linkWith(token);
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
    h("div.row.tight",
      button("small", t("web.copy_link"), () => copyLink(reader)),
      h("a.button.quiet", { href: linkWith(reader.token), target: "_blank" }, t("web.try_link")),
      button("quiet", t("web.delete"), () => confirmDeletion(reader))));

const gap = (each) =>
  h("li", h("a.estimate", { href: link("browse", { q: each.term }) },
    h("span", each.term, h("small.note",
      each.said_unknown === 0 ? documents(each.documents) : t("web.said_unknown", { documents: each.documents, readers: each.said_unknown }))),
    bar(each.share_lacking), h("span.count", h("b", percent(each.share_lacking)))));

function sharing(columns, shared) {
  if (!columns.length) return h("p.note", t("web.no_other_columns"));
  const boxes = columns.map((value) => h("input", { type: "checkbox", value, checked: shared.includes(value) }));
  const save = async () => {
    await post("columns/share", { columns: boxes.filter((box) => box.checked).map((box) => box.value) });
    toast(t("web.columns_shared"));
  };
  return form("form.stack.panel.sharing", save,
    h("p.note", t("web.shared_columns_note")),
    h("div.row", boxes.map((box) => h("label.tick", box, box.value))),
    h("div", h("button", t("web.save"))));
}

/** What the links cannot promise on this server, or at this address. */
function caution(hasToken) {
  if (!hasToken) return h("p.caution", t("web.links_unprotected"));
  return LOOPBACK.test(location.hostname) && h("p.caution", t("web.links_local"));
}

export default async function team() {
  const [{ readers, gaps, has_token: hasToken }, columns, shared] =
    await Promise.all([get("team"), get("columns/shareable"), get("columns")]);
  const input = h("input", { required: true, maxlength: 200, "data-key": "name" });
  const add = () => edit("readers/add", { name: input.value }, t("web.added"));
  return [
    heading(t("web.team"), hasToken ? t("web.team_lead") : t("web.team_lead_unprotected"),
      h("a.button", { href: link("glossary") }, t("web.write_definitions"))),
    caution(hasToken),
    h("div.split.even",
      h("div",
        section(t("web.readers"), null, h("div.stack",
          form("form.row", add, field(t("web.new_reader"), input), h("button.primary", t("web.add"))),
          h("ul.lines", readers.map(member)))),
        section(t("web.shared_columns"), null, sharing(columns, shared))),
      section(t("web.terms_that_most_lack"), t("web.gaps_note"),
        gaps.length ? h("ol.lines", gaps.map(gap)) : h("p.empty", t("web.no_gaps")))),
    hasToken && button("quiet", t("web.sign_out"), signOut),
  ];
}
