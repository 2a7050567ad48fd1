import { get } from "../api.js";
import { button, h, heading, notice, section } from "../dom.js";
import { percent, t } from "../language.js";
import { link } from "../routes.js";
import { asReader, signOut, visitor } from "../visitor.js";

export const quizFirst = (title) =>
  notice(title, t("web.quiz_first"),
    h("a.button.primary", { href: link("quiz") }, t("web.take_the_quiz")));

function estimate({ topic, known, low, high }) {
  return h("li", h("a.estimate", { href: link("browse", { topic }) }, h("span", topic),
    h("span.range", { vars: { known, low, high }, "aria-hidden": "true" }),
    h("span.count", h("b", percent(known)), ` ${percent(low)}–${percent(high)}`)));
}

export default async function profile() {
  if (!visitor.exists) return quizFirst(t("web.no_answers_yet"));
  const { answers, topics, to_learn: toLearn } = await get("profile", asReader());
  return [
    heading(t("web.profile_title", { name: visitor.name }),
      t("web.profile_lead", { answers }),
      h("div.row",
        h("a.button", { href: link("answers") }, t("web.my_answers")),
        h("a.button", { href: link("quiz") }, t("web.more_cards")),
        h("a.button.primary", { href: link("browse") }, t("web.search_fitted_to_me")))),
    h("div.split",
      section(t("web.known_by_topic"), t("web.interval_note"),
        h("ul.lines", topics.toSorted((a, b) => b.known - a.known).map(estimate))),
      section(t("web.terms_to_learn_next"), null,
        toLearn.length ? h("ol.learn", toLearn.map((q) => h("li", h("a", { href: link("browse", { q }) }, q)))) : h("p.note", t("web.nothing_to_learn")))),
    !visitor.isOwner && button("quiet", t("web.sign_out"), signOut),
  ];
}
