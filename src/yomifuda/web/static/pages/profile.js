import { get } from "../api.js";
import { h, heading, notice, section } from "../dom.js";
import { counted, percent, t } from "../language.js";
import { link } from "../routes.js";
import { asReader, visitor } from "../visitor.js";

export const quizFirst = (title) =>
  notice(title, t("A short quiz comes first, to find which terms you know.", "どの用語を知っているかを調べるため、まず短いクイズに答えてください。"),
    h("a.button.primary", { href: link("quiz") }, t("Take the quiz", "クイズに答える")));

function estimate({ topic, known, low, high }) {
  return h("li", h("a.estimate", { href: link("browse", { topic }) }, h("span", topic),
    h("span.range", { vars: { known, low, high }, "aria-hidden": "true" }),
    h("span.count", h("b", percent(known)), ` ${Math.round(low * 100)}–${Math.round(high * 100)}%`)));
}

export default async function profile() {
  if (!visitor.exists) return quizFirst(t("No answers yet", "まだ回答がありません"));
  const { answers, topics, to_learn: toLearn } = await get("profile", asReader());
  return [
    heading(t(`What ${visitor.name} knows`, `${visitor.name}さんの語彙`),
      t(`Estimated from ${counted(answers, "answer")}. More answers narrow the ranges.`, `${answers}問の回答からの推定です。答えるほど幅が狭まります。`),
      h("div.row", h("a.button", { href: link("quiz") }, t("More cards", "クイズを続ける")), h("a.button.primary", { href: link("browse") }, t("Search, fitted to me", "自分に合わせて検索")))),
    h("div.split",
      section(t("Terms known, by topic", "トピック別・知っている用語の割合"), t("The band is the 90% interval.", "帯は90%区間"),
        h("ul.lines", topics.toSorted((a, b) => b.known - a.known).map(estimate))),
      section(t("Terms to learn next", "次に覚えたい用語"), null,
        toLearn.length ? h("ol.learn", toLearn.map((q) => h("li", h("a", { href: link("browse", { q }) }, q)))) : h("p.note", t("None.", "ありません。")))),
  ];
}
