import { fill, form, h, heading, section } from "../dom.js";
import { annotated, glossesOf, glossList } from "../glosses.js";
import { languageOf, t } from "../language.js";
import { visitor } from "../visitor.js";
import { quizFirst } from "./profile.js";

// Pasted text may be long or private, so it stays out of the address, yet survives a visit to a gloss's source.
let pasted = { reader: null, text: "" };

export default async function explain() {
  const title = t("web.explain_a_text");
  if (!visitor.exists) return quizFirst(title);
  if (pasted.reader !== visitor.name) pasted = { reader: visitor.name, text: "" };
  const input = h("textarea", { rows: 6, required: true, "aria-label": t("web.text"), placeholder: t("web.paste_a_text_here") }, pasted.text);
  const result = h("div");

  async function run(text) {
    const glosses = await glossesOf(text);
    const again = () => run(text);
    pasted.text = text;
    fill(result, h("div.reading",
      h("div.sheet", h("div.prose", { lang: languageOf(text) }, annotated(text, [], glosses))),
      h("aside", section(t("web.glosses"), null, glossList(glosses, again)))));
  }

  if (pasted.text) await run(pasted.text);
  return [
    heading(title, t("web.explain_lead")),
    form("form.stack.paste", () => run(input.value), input, h("div", h("button.primary", t("web.explain_button")))),
    result,
  ];
}
