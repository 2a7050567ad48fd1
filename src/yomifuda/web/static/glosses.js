import { post } from "./api.js";
import { button, dialog, h, spanned, toast } from "./dom.js";
import { languageOf, t, withNodes } from "./language.js";
import { link } from "./routes.js";
import { answer, asReader } from "./visitor.js";

export const glossesOf = (text, page = null) => post("explain", { text, page }, asReader());

function firstUses(glosses) {
  const firsts = new Map();
  for (const gloss of glosses) if (!firsts.has(gloss.rank)) firsts.set(gloss.rank, gloss);
  return [...firsts.values()];
}

function body(gloss, changed) {
  const source = h("a", { href: link("document", { id: gloss.source }) }, gloss.source_title || t("web.source_document", { id: gloss.source }));
  const credit = {
    glossary: t("web.from_the_glossary"),
    definition: withNodes("web.defined_in", { source }),
    example: withNodes("web.example_from", { caveat: h("b.caveat", t("web.only_an_example")), source }),
    none: t("web.no_gloss"),
  }[gloss.kind];
  const know = async () => {
    await answer(gloss.term, true);
    toast(t("web.noted_known", { term: gloss.term }));
    await changed();
  };
  return [
    gloss.definition && h("p.definition", { lang: languageOf(gloss.definition) }, gloss.definition),
    h("footer", h("p.note", credit), button("small", t("web.i_know_this"), know)),
  ];
}

export function glossList(glosses, changed) {
  if (!glosses.length) return h("p.empty", t("web.no_unknown_terms"));
  const byNeed = firstUses(glosses).sort((one, other) => one.rank - other.rank);
  return h("ul.glosses", { tabindex: 0 }, byNeed.map((gloss) => h("li.gloss", h("h3", gloss.term), body(gloss, changed))));
}

/** Text whose unknown terms open their glosses at their first use, and whose `marks` are highlighted. */
export function annotated(text, marks, glosses = [], changed = null) {
  const characters = [...text];
  const mark = (span, part) => h("mark", { "data-hue": span.hue }, part);
  const term = (gloss, part) => {
    const open = () => {
      const box = dialog(gloss.term, h("div.gloss", body(gloss, () => (box.close(), changed()))));
    };
    return button("term", part, open);
  };
  return spanned(characters, firstUses(glosses), term, (from, to) => spanned(characters, marks, mark, null, from, to));
}
