import { get, post } from "../api.js";
import { button, field, fill, form, h, heading, section, toast } from "../dom.js";
import { sourceLink } from "../glosses.js";
import { documents, languageOf, percent, t } from "../language.js";
import { link } from "../routes.js";

const LONGEST_DEFINITION = 10_000;

const definitionBox = (text, attributes) =>
  h("textarea", { rows: 2, required: true, maxlength: LONGEST_DEFINITION, placeholder: t("web.definition_hint"), ...attributes }, text);

function editor(term, text, define, ...extras) {
  const input = definitionBox(text, { "aria-label": t("web.definition_of", { term }), "data-key": `text ${term}` });
  return form("form.stack", () => define(term, input.value), input,
    h("div.row.tight", h("button.small.primary", { "data-key": `save ${term}` }, t("web.save")), extras));
}

function need(each) {
  const share = t("web.share_lacking", { share: percent(each.share_lacking) });
  const usage = each.said_unknown
    ? t("web.said_unknown", { documents: each.documents, readers: each.said_unknown }) : documents(each.documents);
  return h("p.note", h("a", { href: link("browse", { q: each.term }) }, usage), " · ", share);
}

const quote = (sentence) =>
  h("blockquote", { lang: languageOf(sentence.text) }, sentence.text, " ", h("small", sourceLink(sentence)));

/** Saving redraws only what it changed, so that the other boxes keep what was typed in them. */
export default async function glossary() {
  const { missing, written } = await get("glossary");
  const [wanted, entries] = [h("ol.lines.entries"), h("ul.lines.entries")];
  const shown = new Map(); // each written term's item

  const entry = (term, definition) =>
    h("li.entry", h("h3", { lang: languageOf(term) }, term),
      editor(term, definition, define, button("quiet", t("web.delete"), () => define(term, null))));

  function drawWritten(now, changed) {
    for (const { term, definition } of now) if (term === changed || !shown.has(term)) shown.set(term, entry(term, definition));
    for (const term of shown.keys()) if (!now.some((each) => each.term === term)) shown.delete(term);
    fill(entries, shown.size ? [...shown.values()].reverse() : h("li.empty", t("web.none_written")));
  }

  async function define(term, definition) {
    drawWritten(await post("glossary/define", { term, definition }), term);
    toast(definition === null ? t("web.definition_deleted", { term }) : t("web.definition_saved", { term }));
  }

  function gap(each) {
    const item = h("li.entry");
    const title = h("h3", { lang: languageOf(each.term) }, each.term);
    const write = async (term, definition) => {
      await define(term, definition);
      fill(item, h("div.row.ends", title, h("p.note", t("web.now_defined"))));
    };
    fill(item, h("div.row.ends", title, need(each)), each.sentences.map(quote), editor(each.term, "", write));
    return item;
  }

  const [name, text] = [h("input", { required: true, maxlength: 200 }), definitionBox("")];
  const add = async (event) => {
    await define(name.value.trim(), text.value);
    event.target.reset();
  };
  fill(wanted, missing.length ? missing.map(gap) : h("li.empty", t("web.none_missing")));
  drawWritten(written);
  return [
    heading(t("web.glossary"), t("web.glossary_lead"), h("a.button", { href: link("team") }, t("web.to_the_team"))),
    h("div.split",
      section(t("web.missing_definitions"), t("web.missing_definitions_note"), wanted),
      h("div",
        section(t("web.define_another"), null,
          form("form.stack.panel", add, field(t("web.term"), name), field(t("web.definition"), text), h("div", h("button.primary", t("web.add"))))),
        section(t("web.written_definitions"), null, entries))),
  ];
}
