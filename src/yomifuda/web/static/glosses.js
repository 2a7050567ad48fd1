import { post } from "./api.js";
import { button, dialog, h, spanned, toast } from "./dom.js";
import { languageOf, t } from "./language.js";
import { link } from "./routes.js";
import { answer, asReader } from "./visitor.js";

export const glossesOf = (text) => post("explain", { text }, asReader());

function firstUses(glosses) {
  const firsts = new Map();
  for (const gloss of glosses) if (!firsts.has(gloss.term)) firsts.set(gloss.term, gloss);
  return [...firsts.values()];
}

function body(gloss, changed) {
  const source = h("a", { href: link("document", { id: gloss.source }) }, t(`document ${gloss.source}`, `文書 ${gloss.source}`));
  const credit = {
    glossary: t("From the glossary", "用語集より"),
    definition: [t("Defined in ", "定義の出典："), source],
    example: [h("b.caveat", t("Only an example", "用例のみ")), t(" from ", " 出典："), source],
    none: t("No definition or example was found.", "定義も用例も見つかりませんでした。"),
  }[gloss.kind];
  const know = async () => {
    await answer(gloss.term, true);
    toast(t(`Noted: you know “${gloss.term}”.`, `「${gloss.term}」を知っている語として記録しました。`));
    await changed();
  };
  return [
    gloss.definition && h("p.definition", { lang: languageOf(gloss.definition) }, gloss.definition),
    h("footer", h("p.note", credit), button("small", t("I know this", "知っている"), know)),
  ];
}

export function glossList(glosses, changed) {
  if (!glosses.length) return h("p.empty", t("You probably know every term here.", "知らなさそうな用語はありません。"));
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
