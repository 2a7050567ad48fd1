import { post } from "./api.js";
import { button, dialog, h, spanned, toast } from "./dom.js";
import { languageOf, t, withNodes } from "./language.js";
import { link } from "./routes.js";
import { answer, asReader } from "./visitor.js";

export const glossesOf = (text) => post("explain", { text }, asReader());

function firstUses(glosses) {
  const firsts = new Map();
  for (const gloss of glosses) if (!firsts.has(gloss.term)) firsts.set(gloss.term, gloss);
  return [...firsts.values()];
}

function body(gloss, changed) {
  const source = h("a", { href: link("document", { id: gloss.source }) }, t("web.source_document", { id: gloss.source }));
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
  return h("ul.glosses", { tabindex: 0 }, firstUses(glosses).map((gloss) => h("li.gloss", h("h3", gloss.term), body(gloss, changed))));
}

/** Text whose unknown terms open their glosses, and whose `marks` are highlighted. */
export function annotated(text, marks, glosses = [], changed = null) {
  const characters = [...text];
  const firsts = new Set(firstUses(glosses));
  const mark = (span, part) => h("mark", { "data-hue": span.hue }, part);
  const term = (gloss, part) => {
    const open = () => {
      const box = dialog(gloss.term, h("div.gloss", body(gloss, () => (box.close(), changed()))));
    };
    // One tab stop for each term is enough.
    return button("term", part, open, { tabindex: firsts.has(gloss) ? 0 : -1 });
  };
  return spanned(characters, glosses, term, (from, to) => spanned(characters, marks, mark, null, from, to));
}
