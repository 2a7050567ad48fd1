import { get, post } from "./api.js";
import { button, dialog, h, spanned, toast } from "./dom.js";
import { languageOf, t, withNodes } from "./language.js";
import { lookup } from "./lookup.js";
import { link } from "./routes.js";
import { answer, asReader, visitor } from "./visitor.js";

export const glossesOf = (text, page = null) => post("explain", { text, page }, asReader());

export const sourceLink = ({ source: id, source_title: title }) =>
  h("a", { href: link("document", { id }) }, title || t("web.source_document", { id }));

function firstUses(glosses) {
  const firsts = new Map();
  for (const gloss of glosses) if (!firsts.has(gloss.rank)) firsts.set(gloss.rank, gloss);
  return [...firsts.values()];
}

/** Nothing moves or goes, so the reader keeps their place, and a second tap lands on no other term. */
function showAsKnown(term) {
  for (const node of document.querySelectorAll(`[data-term="${CSS.escape(term)}"]`)) {
    node.classList.add("known");
    node.setAttribute("aria-disabled", "true");
    if (!node.matches(".term")) node.textContent = t("web.marked_known");
  }
}

function body(gloss, afterwards) {
  const source = sourceLink(gloss);
  const credit = {
    glossary: t("web.from_the_glossary"),
    definition: withNodes("web.defined_in", { source }),
    example: withNodes("web.example_from", { caveat: h("b.caveat", t("web.only_an_example")), source }),
    none: t("web.no_gloss"),
  }[gloss.kind];
  const know = async () => {
    await answer(gloss.term, true);
    toast(t("web.noted_known", { term: gloss.term }));
    showAsKnown(gloss.term);
    afterwards?.();
  };
  return [
    gloss.definition && h("p.definition", { lang: languageOf(gloss.definition) }, gloss.definition),
    h("footer", h("p.note", credit), button("small", t("web.i_know_this"), know, { "data-term": gloss.term })),
  ];
}

function openGloss(gloss) {
  const box = dialog(gloss.term, h("div.gloss", body(gloss, () => box.close())));
}

/** `changed` draws the text again, once the reader has named another word that they lack. */
export function glossList(glosses, changed) {
  async function lacks(word) {
    await answer(word, false);
    const [gloss] = await glossesOf(word);
    await changed();
    if (gloss?.definition) openGloss(gloss);
    else dialog(word, h("p", t("web.noted_unknown")));
  }
  const byNeed = firstUses(glosses).toSorted((one, other) => one.rank - other.rank);
  return [
    byNeed.length
      ? h("ul.glosses", { tabindex: 0 }, byNeed.map((gloss) => h("li.gloss", h("h3", gloss.term), body(gloss))))
      : h("p.empty", t("web.no_unknown_terms")),
    lookup(lacks),
  ];
}

/** The pages to read before this document, if the collection has any for this reader. */
export async function readingOrder(id) {
  const steps = visitor.exists ? await get("prepare", { id, ...asReader() }) : [];
  const step = ({ id: source, title, terms }) =>
    h("li", sourceLink({ source, source_title: title }), " ", h("span.note", t("web.teaches", { terms })));
  return steps.length > 0 && h("div.steps", h("h2", t("web.read_first")), h("ol", steps.map(step)));
}

/** Text whose unknown terms open their glosses at their first use, and whose `marks` are highlighted. */
export function annotated(text, marks, glosses = []) {
  const characters = [...text];
  const mark = (span, part) => h("mark", { "data-hue": span.hue }, part);
  const term = (gloss, part) => button("term", part, () => openGloss(gloss), { "data-term": gloss.term });
  return spanned(characters, firstUses(glosses), term, (from, to) => spanned(characters, marks, mark, null, from, to));
}
