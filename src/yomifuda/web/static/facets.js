// The filters of a search: those that can be chosen, and those in force.

import { h } from "./dom.js";
import { folded, number, t } from "./language.js";
import { link, wherePairs } from "./routes.js";
import { toneFilterName } from "./themes.js";

const SHOWN_CHOICES = 8, SEARCHED_CHOICES = 20;

/** Hides the choices that lack what is typed. */
function finder(title, items) {
  const oninput = ({ target }) => {
    for (const item of items) item.hidden = !folded(item.querySelector("span").textContent).includes(folded(target.value));
  };
  return h("input.finder", { oninput, placeholder: t("web.find_choice"), "aria-label": t("web.find_choice_in", { name: title }) });
}

function facet(title, items) {
  const rest = items.slice(SHOWN_CHOICES);
  return items.length > 0 && h("div.facet", h("h2", title), h("ul", items.slice(0, SHOWN_CHOICES)),
    rest.length > 0 && h("details", { "data-key": `more ${title}` }, h("summary", t("web.more_choices", { count: rest.length })),
      rest.length > SEARCHED_CHOICES && finder(title, items), h("ul", rest)));
}

const toggled = (all, some, isOn) => (isOn ? all.filter((each) => !some.includes(each)) : [...new Set([...all, ...some])]);

export function facets(page, state) {
  const choice = (key, label, count, isOn, change) =>
    h("li", h("a", { href: link("browse", { ...state, ...change }), "data-key": key, "aria-current": isOn && "true" },
      h("span", label), h("span.count", number(count))));
  const single = (name, value, label, count) => {
    const isOn = state[name] === String(value) || state[name] === label;
    return choice(`${name} ${value}`, label, count, isOn, { [name]: isOn ? null : value, ...(name !== "topic" && { said: null }) });
  };
  const column = ({ name, groups }) => facet(name, groups.flatMap((group) => {
    const pairs = wherePairs({ [name]: group.values });
    const isOn = pairs.every((pair) => state.where.includes(pair));
    return group.documents || isOn ? choice(pairs[0], group.label, group.documents, isOn, { where: toggled(state.where, pairs, isOn) }) : [];
  }));
  return [
    facet(t("web.themes"), page.themes.map(({ label, documents }) => single("theme", label, label, documents))),
    facet(t("web.tone"), page.tones.map(({ label, documents }) => single("tone", label, toneFilterName(label, state.theme), documents))),
    facet(t("web.tags"), page.tags.map(({ label, documents }) => {
      const isOn = state.tag.includes(label);
      return choice(`tag ${label}`, label, documents, isOn, { tag: toggled(state.tag, [label], isOn) });
    })),
    facet(t("web.topics"), page.topics.map((topic) => single("topic", topic.number, topic.label, topic.documents))),
    page.columns.map(column),
  ];
}

export function conditions(page, state) {
  const chip = (kind, label, change) =>
    h("a.chip.on", { href: link("browse", { ...state, ...change }), title: t("web.remove") }, h("small", kind), label, h("span", { "aria-hidden": "true" }, "×"));
  const chips = state.tag.map((tag) => chip(t("web.tag_condition"), tag, { tag: state.tag.filter((other) => other !== tag) }));
  if (state.theme) chips.push(chip(t("web.theme"), state.theme, { theme: null }));
  if (state.tone) chips.push(chip(t("web.tone"), toneFilterName(state.tone, state.theme), { tone: null }));
  if (state.said) chips.push(chip(t("web.said_condition"), state.said, { said: null }));
  if (state.about) chips.push(chip(t("web.mention_condition"), state.about, { about: null }));
  if (state.topic) chips.push(chip(t("web.topic_condition"), page.topics[0]?.label ?? state.topic, { topic: null }));
  const loose = new Set(state.where);
  const without = (pairs) => ({ where: state.where.filter((pair) => !pairs.includes(pair)) });
  for (const { name, groups } of page.columns) {
    for (const group of groups) {
      const pairs = wherePairs({ [name]: group.values });
      if (!pairs.every((pair) => loose.has(pair))) continue;
      for (const pair of pairs) loose.delete(pair);
      chips.push(chip(name, group.label, without(pairs)));
    }
  }
  for (const pair of loose) chips.push(chip(...JSON.parse(pair), without([pair])));
  return chips;
}
