import { get } from "../api.js";
import { button, field, fill, form, h, heading } from "../dom.js";
import { languageOf, t } from "../language.js";
import { link } from "../routes.js";
import { answer, asReader, visitor } from "../visitor.js";
import { quizFirst } from "./profile.js";

/** It stays in its place whatever is pressed, so that a slip can be put right. */
function row({ term, known }) {
  const choices = h("div.row.tight", { role: "group", "aria-label": term });
  function draw(given) {
    const choose = async (value) => {
      await answer(term, value);
      draw(value);
    };
    const choice = (value, label) =>
      button("small", label, () => choose(value), { "aria-pressed": String(value === given), "data-key": String(value) });
    fill(choices, choice(true, t("web.answer_known")), choice(false, t("web.answer_unknown")), choice(null, t("web.no_answer_given")));
  }
  draw(known);
  return h("li.row.ends", h("a", { href: link("browse", { q: term }), lang: languageOf(term) }, term), choices);
}

export default async function answers() {
  if (!visitor.exists) return quizFirst(t("web.no_answers_yet"));
  const list = h("ul.lines.given");
  const draw = (quiz) => fill(list, quiz.answers.toReversed().map(row));
  const input = h("input", { required: true, maxlength: 200 });
  const add = async () => {
    draw(await answer(input.value, false));
    input.value = "";
  };
  draw(await get("quiz", asReader()));
  return h("div.narrow",
    heading(t("web.answers_title", { name: visitor.name }), t("web.answers_lead"),
      h("a.button", { href: link("profile") }, t("web.see_my_profile"))),
    h("div.stack", form("form.row", add, field(t("web.any_word"), input), h("button.primary", t("web.i_dont_know_this"))), list));
}
