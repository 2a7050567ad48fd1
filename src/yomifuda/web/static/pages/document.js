import { get } from "../api.js";
import { button, h, section } from "../dom.js";
import { editTag } from "../editing.js";
import { annotated, glossesOf, glossList, readingOrder } from "../glosses.js";
import { hitItem, tagChip } from "../hits.js";
import { languageOf, t, withNodes } from "../language.js";
import { link, refresh, wherePairs } from "../routes.js";
import { visitor } from "../visitor.js";

const HUES = 5;

export default async function documentPage(params) {
  const entry = await get("document", { id: params.get("id") });
  // The document is worth showing even if it is too long to explain.
  const glosses = visitor.exists ? await glossesOf(entry.text, entry.id).catch((error) => error) : [];
  const failed = glosses instanceof Error;
  const marks = (part) => entry.tags.flatMap((tag, place) => tag[part].map(([start, end]) => ({ start, end, hue: place % HUES })));
  const others = [...new Set([...entry.tags.map(({ tag }) => tag), ...entry.similar.flatMap((hit) => hit.tags)])];
  const fact = (name, value, filter) => value && h("div", h("dt", name), h("dd", h("a", { href: link("browse", filter) }, value)));
  const why = ({ tag, reasons }, place) =>
    h("li.why",
      h("div.row.ends", h("a", { href: link("browse", { tag }) }, h("mark", { "data-hue": place % HUES }, tag)),
        visitor.isOwner && button("quiet", t("web.edit"), () => editTag(tag, others), { "data-key": tag, "aria-label": t("web.edit_tag", { tag }) })),
      h("ul", reasons.map((reason) => h("li", reason))));

  return [
    h("div.reading",
      h("article.sheet",
        h(entry.title ? "h1" : "h1.untitled", { lang: languageOf(entry.title) }, entry.title ? annotated(entry.title, marks("in_title")) : t("web.untitled", { id: entry.id })),
        h("dl.facts", fact(t("web.topic"), entry.topic, { topic: entry.topic }),
          Object.entries(entry.cells).map(([name, value]) => fact(name, value, { where: wherePairs({ [name]: [value] }) }))),
        h("div.prose", { lang: languageOf(entry.text) }, annotated(entry.text, marks("in_text"), failed ? [] : glosses))),
      h("aside",
        await readingOrder(entry.id),
        section(t("web.why_these_tags"), null,
          entry.tags.length ? h("ul", entry.tags.map(why)) : h("p.note", t("web.no_tag_was_given"))),
        entry.own_tags.length > 0 && section(t("web.your_own_tags"), null, h("div.chips", entry.own_tags.map(tagChip))),
        section(t("web.glosses"), null,
          failed ? h("p.problem", glosses.message) : visitor.exists ? glossList(glosses, refresh)
            : h("p.note", withNodes("web.glosses_after_quiz", { quiz: h("a", { href: link("quiz") }, t("web.take_the_quiz")) }))))),
    entry.similar.length > 0 && section(t("web.similar_documents"), null, h("ol.hits.similar", entry.similar.map(hitItem))),
  ];
}
