// "I don't know this", of any word: one that is typed, or one that is selected in the text.

import { button, field, fill, form, h } from "./dom.js";
import { t } from "./language.js";

const LONGEST_SELECTION = 40;

function selectedWord() {
  const selection = getSelection();
  const word = String(selection).trim();
  const isInText = [selection.anchorNode, selection.focusNode].every((node) => node?.parentElement?.closest(".sheet"));
  return isInText && word.length <= LONGEST_SELECTION && !word.includes("\n") ? word : "";
}

document.addEventListener("selectionchange", () => {
  const offer = document.querySelector(".selected-word");
  if (!offer) return;
  const term = selectedWord();
  offer.value = term;
  fill(offer, term && t("web.dont_know_word", { term }));
});

/** `tell` is given the word. */
export function lookup(tell) {
  const input = h("input", { required: true, maxlength: 200 });
  // Pressing a button would otherwise end the selection before the click.
  const onpointerdown = (event) => event.preventDefault();
  const offer = button("primary.selected-word", null, () => tell(offer.value), { onpointerdown });
  return [
    form("form.row.lookup", () => tell(input.value.trim()), field(t("web.any_word"), input), h("button", t("web.i_dont_know_this"))),
    h("p.note", t("web.select_a_word")),
    offer,
  ];
}
