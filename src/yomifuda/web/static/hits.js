import { h, spanned } from "./dom.js";
import { languageOf, listed, t } from "./language.js";
import { link } from "./routes.js";

export const tagChip = (tag) => h("a.chip", { href: link("browse", { tag }) }, tag);

export function hitItem(hit) {
  const href = link("document", { id: hit.id });
  const spans = hit.highlights.map(([start, end]) => ({ start, end }));
  const snippet = spanned([...hit.snippet], spans, (_, text) => h("mark", text));
  const unknown = hit.unknown_terms;
  return h("li.hit",
    h("a.open", { href, lang: languageOf(hit.title + hit.snippet) },
      hit.title && h("h3", hit.title), h("p", hit.snippet ? snippet : hit.id)),
    h("div.chips", hit.tags.map(tagChip), h("span.note", hit.topic)),
    unknown.length > 0 && h("p.unknown", h("b", t("web.maybe_new")),
      listed(unknown.slice(0, 6)), unknown.length > 6 && " …"));
}
