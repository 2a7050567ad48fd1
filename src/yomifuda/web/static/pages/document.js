import { get } from "../api.js";
import { addTagButton, correctTagButton, resetButton, themeSection } from "../corrections.js";
import { h, section } from "../dom.js";
import { undoButton } from "../editing.js";
import { annotated, glossesOf, glossList, readingOrder } from "../glosses.js";
import { hitItem, tagChip } from "../hits.js";
import { languageOf, t, withNodes } from "../language.js";
import { link, refresh, wherePairs } from "../routes.js";
import { visitor } from "../visitor.js";

const HUES = 5;

export default async function documentPage(params) {
  const entry = await get("document", params);
  const [codebook, undo] = visitor.isOwner ? await Promise.all([get("codebook"), undoButton()]) : [[]];
  // The document is worth showing even if it is too long to explain.
  const glosses = visitor.exists ? await glossesOf(entry.text, entry.id).catch((error) => error) : [];
  const failed = glosses instanceof Error;
  // One who came from a theme's figure sees the clauses that it counts, and anyone else the tags.
  const hasPassages = Object.values(entry.passages).some((spans) => spans.length);
  const marked = hasPassages ? [entry.passages] : entry.tags;
  const marks = (part) => marked.flatMap((each, place) => each[part].map(([start, end]) => ({ start, end, hue: hasPassages ? null : place % HUES })));
  const others = [...new Set([...entry.tags.map(({ tag }) => tag), ...entry.similar.flatMap((hit) => hit.tags)])];
  const fact = (name, value, filter) => value && h("div", h("dt", name), h("dd", filter ? h("a", { href: link("browse", filter) }, value) : value));
  const ownTag = (tag) => h("li.row.ends", tagChip(tag), visitor.isOwner && correctTagButton(entry.id, tag, others));
  // A long document has most of the themes, which say little of it.
  const leadsWithThemes = entry.holds_opinions || hasPassages, themes = themeSection(entry, codebook.map(({ name }) => name));
  const why = ({ tag, reasons }, place) =>
    h("li.why",
      h("div.row.ends", h("a", { href: link("browse", { tag }) }, h("mark", { "data-hue": place % HUES }, tag)),
        visitor.isOwner && correctTagButton(entry.id, tag, others)),
      h("ul", reasons.map((reason) => h("li", reason))));

  return [
    h("div.reading",
      h("article.sheet",
        h(entry.title ? "h1" : "h1.untitled", { lang: languageOf(entry.title) }, entry.title ? annotated(entry.title, marks("in_title")) : t("web.untitled", { id: entry.id })),
        h("dl.facts", fact(t("web.topic"), entry.topic, { topic: entry.topic_number }),
          Object.entries(entry.cells).map(([name, value]) => fact(name, value, { where: wherePairs({ [name]: [value] }) })),
          Object.entries(entry.other_cells).map(([name, value]) => fact(name, value))),
        await readingOrder(entry.id),
        h("div.prose", { lang: languageOf(entry.text) }, annotated(entry.text, marks("in_text"), failed ? [] : glosses))),
      h("aside",
        leadsWithThemes && themes,
        section(t("web.why_these_tags"), visitor.isOwner && addTagButton(entry.id),
          entry.tags.length ? h("ul", entry.tags.map(why)) : h("p.note", t("web.no_tag_was_given"))),
        entry.own_tags.length > 0 && section(t("web.your_own_tags"), null, h("ul", entry.own_tags.map(ownTag))),
        !leadsWithThemes && visitor.isOwner && h("details.aside", { "data-key": "themes" }, h("summary", t("web.themes_and_tone")), themes),
        visitor.isOwner && h("div.row.tight.revert", undo, resetButton(entry.id)),
        section(t("web.glosses"), null,
          failed ? h("p.problem", glosses.message) : visitor.exists ? glossList(glosses, refresh)
            : h("p.note", withNodes("web.glosses_after_quiz", { quiz: h("a", { href: link("quiz") }, t("web.take_the_quiz")) }))))),
    entry.similar.length > 0 && section(t("web.similar_documents"), null, h("ol.hits.similar", entry.similar.map(hitItem))),
  ];
}
