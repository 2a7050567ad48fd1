import { get } from "../api.js";
import { button, h, section } from "../dom.js";
import { editTag } from "../editing.js";
import { annotated, glossesOf, glossList } from "../glosses.js";
import { hitItem, tagChip } from "../hits.js";
import { languageOf, phrase, t } from "../language.js";
import { link, refresh, wherePairs } from "../routes.js";
import { visitor } from "../visitor.js";

const HUES = 5;

export default async function documentPage(params) {
  const entry = await get("document", { id: params.get("id") });
  // The document is worth showing even if it is too long to explain.
  const glosses = visitor.exists ? await glossesOf(entry.text).catch((error) => error) : [];
  const failed = glosses instanceof Error;
  const marks = (part) => entry.tags.flatMap((tag, place) => tag[part].map(([start, end]) => ({ start, end, hue: place % HUES })));
  const others = [...new Set([...entry.tags.map(({ tag }) => tag), ...entry.similar.flatMap((hit) => hit.tags)])];
  const fact = (name, value, filter) => value && h("div", h("dt", name), h("dd", h("a", { href: link("browse", filter) }, value)));
  const why = ({ tag, reasons }, place) =>
    h("li.why",
      h("div.row.ends", h("a", { href: link("browse", { tag }) }, h("mark", { "data-hue": place % HUES }, tag)),
        visitor.isOwner && button("quiet", t("Edit", "整理"), () => editTag(tag, others), { "data-key": tag, "aria-label": t(`Edit “${tag}”`, `「${tag}」を整理`) })),
      h("ul", reasons.map((reason) => h("li", phrase(reason)))));

  return [
    h("div.reading",
      h("article.sheet",
        h(entry.title ? "h1" : "h1.untitled", { lang: languageOf(entry.title) }, entry.title ? annotated(entry.title, marks("in_title")) : t(`Document ${entry.id}`, `文書 ${entry.id}`)),
        h("dl.facts", fact(t("Topic", "トピック"), entry.topic, { topic: entry.topic }),
          Object.entries(entry.cells).map(([name, value]) => fact(name, value, { where: wherePairs({ [name]: [value] }) }))),
        h("div.prose", { lang: languageOf(entry.text) }, annotated(entry.text, marks("in_text"), failed ? [] : glosses, refresh))),
      h("aside",
        section(t("Why these tags", "タグの理由"), null,
          entry.tags.length ? h("ul", entry.tags.map(why)) : h("p.note", t("No tag was given.", "タグは付いていません。"))),
        entry.own_tags.length > 0 && section(t("Your own tags", "元から付いていたタグ"), null, h("div.chips", entry.own_tags.map(tagChip))),
        section(t("Glosses", "用語の解説"), null,
          failed ? h("p.problem", glosses.message) : visitor.exists ? glossList(glosses, refresh)
            : h("p.note", h("a", { href: link("quiz") }, t("Take the quiz", "クイズに答える")),
              t(", and terms that are new to you are explained here.", "と、知らない用語の解説がここに出ます。"))))),
    entry.similar.length > 0 && section(t("Similar documents", "似ている文書"), null, h("ol.hits.similar", entry.similar.map(hitItem))),
  ];
}
