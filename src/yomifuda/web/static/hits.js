import { h, spanned } from "./dom.js";
import { languageOf, listed, t } from "./language.js";
import { link } from "./routes.js";

export const tagChip = (tag) => h("a.chip", { href: link("browse", { tag }) }, tag);

const ownTagChip = (tag) => h("a.chip.own", { href: link("browse", { tag }), title: t("web.your_own_tags") }, tag);

const marked = (text, spans) => spanned([...text], spans.map(([start, end]) => ({ start, end })), (_, part) => h("mark", part));

/** A hit of a search also has its preview's members, and the `filter` whose clauses its document marks. */
export function hitItem(hit) {
  const { own_tags: ownTags = [], cells = {}, in_title: inTitle = [], filter = {} } = hit;
  const href = link("document", { id: hit.id, ...filter });
  const unknown = hit.unknown_terms;
  return h("li.hit",
    h("a.open", { href, lang: languageOf(hit.title + hit.snippet) },
      hit.title && h("h3", marked(hit.title, inTitle)), h("p", hit.snippet ? marked(hit.snippet, hit.highlights) : hit.id)),
    h("dl.cells", Object.entries(cells).map(([name, value]) => h("div", h("dt", name), h("dd", value)))),
    h("div.chips", ownTags.map(ownTagChip), hit.tags.filter((tag) => !ownTags.includes(tag)).map(tagChip), h("span.note", hit.topic)),
    unknown.length > 0 && h("p.unknown", h("b", t("web.maybe_new")),
      listed(unknown.slice(0, 6)), unknown.length > 6 && " …"));
}
