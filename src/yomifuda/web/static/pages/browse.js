import { get } from "../api.js";
import { button, fill, form, h } from "../dom.js";
import { downloadButton } from "../downloads.js";
import { editTag, renameTopic } from "../editing.js";
import { hitItem } from "../hits.js";
import { documents, number, t } from "../language.js";
import { current, link, wherePairs } from "../routes.js";
import { asReader, visitor } from "../visitor.js";

const PAGE = 20, MOST_SKIPPED = 10_000, SHOWN_CHOICES = 8, PAUSE_MILLISECONDS = 200;

const selection = (params) => ({
  q: params.get("q"), about: params.get("about"), topic: params.get("topic"), tag: params.getAll("tag"), where: params.getAll("where"),
});

function facets(page, state, expanded) {
  const choice = (key, label, count, isOn, change) =>
    h("li", h("a", { href: link("browse", { ...state, ...change }), "data-key": key, "aria-current": isOn && "true" },
      h("span", label), h("span.count", number(count))));
  const facet = (title, items) => {
    const ontoggle = ({ target }) => (target.open ? expanded.add(title) : expanded.delete(title));
    return items.length > 0 && h("div.facet", h("h2", title), h("ul", items.slice(0, SHOWN_CHOICES)),
      items.length > SHOWN_CHOICES && h("details", { open: expanded.has(title), ontoggle },
        h("summary", t("web.more_choices", { count: items.length - SHOWN_CHOICES })), h("ul", items.slice(SHOWN_CHOICES))));
  };
  const toggled = (all, some, isOn) => (isOn ? all.filter((each) => !some.includes(each)) : [...new Set([...all, ...some])]);
  return [
    facet(t("web.tags"), page.tags.map(({ label, documents: count }) => {
      const isOn = state.tag.includes(label);
      return choice(`tag ${label}`, label, count, isOn, { tag: toggled(state.tag, [label], isOn) });
    })),
    facet(t("web.topics"), page.topics.map((topic) =>
      choice(`topic ${topic.number}`, topic.label, topic.documents, state.topic !== null, { topic: state.topic === null ? topic.number : null }))),
    page.columns.map(({ name, groups }) => facet(name, groups.flatMap((group) => {
      const pairs = wherePairs({ [name]: group.values });
      const isOn = pairs.every((pair) => state.where.includes(pair));
      return group.documents || isOn ? choice(pairs[0], group.label, group.documents, isOn, { where: toggled(state.where, pairs, isOn) }) : [];
    }))),
  ];
}

function conditions(page, state) {
  const chip = (kind, label, change) =>
    h("a.chip.on", { href: link("browse", { ...state, ...change }), title: t("web.remove") }, h("small", kind), label, h("span", { "aria-hidden": "true" }, "×"));
  const chips = state.tag.map((tag) => chip(t("web.tag_condition"), tag, { tag: state.tag.filter((other) => other !== tag) }));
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

function ownersTools(page, state) {
  const save = (format, label) => downloadButton("small", label, "export", () => ({ ...state, ...asReader(), format }), `.${format}`,
    { "aria-label": t("web.download_as", { format: label }) });
  const tag = state.tag.at(-1) ?? state.about;
  return h("div.row.tight",
    tag && button("quiet", t("web.edit_tag", { tag }), () => editTag(tag, page.tags.map(({ label }) => label))),
    state.topic && page.topics[0] && button("quiet", t("web.rename_this_topic"), () => renameTopic(page.topics[0])),
    save("xlsx", "Excel"), save("csv", "CSV"));
}

function pager(total, state, skip) {
  const step = (to, label) => h("a.button", { href: link("browse", { ...state, skip: to || null }) }, label);
  return total > PAGE && h("nav.pager", { "aria-label": t("web.pages") },
    skip > 0 && step(Math.max(skip - PAGE, 0), t("web.previous")),
    h("span.note", `${number(Math.min(skip + 1, total))}–${number(Math.min(skip + PAGE, total))} / ${number(total)}`),
    skip + PAGE < total && skip + PAGE <= MOST_SKIPPED && step(skip + PAGE, t("web.next")));
}

export default async function browse(params, view) {
  const input = h("input", {
    type: "search", maxlength: 1000, value: params.get("q"), enterkeyhint: "search", "data-key": "query",
    "aria-label": t("web.search"), placeholder: t("web.search_hint"),
  });
  const [side, total, tools, results] = [h("div"), h("p.total", { role: "status" }), h("div"), h("div.results")];
  const expanded = new Set();
  let latest = 0, lastSkip, timer;

  async function load(given) {
    const [turn, state, skip] = [++latest, selection(given), Number(given.get("skip")) || 0];
    results.setAttribute("aria-busy", "true");
    const page = await get("search", { ...state, skip, limit: PAGE, ...asReader() }).catch((error) => error);
    if (turn !== latest) return;
    results.removeAttribute("aria-busy");
    if (page instanceof Error) {
      for (const part of [side, total, tools]) fill(part);
      return fill(results, h("p.problem", { role: "alert" }, page.message), h("a.button", { href: link("browse") }, t("web.start_again")));
    }
    fill(side, facets(page, state, expanded));
    fill(total, h("b", documents(page.total)), visitor.exists && h("span.note", t("web.fitted_to", { name: visitor.name })));
    fill(tools, visitor.isOwner && page.total > 0 && ownersTools(page, state));
    fill(results, h("div.chips", conditions(page, state)),
      page.total ? h("ol.hits", page.hits.map(hitItem))
        : h("p.empty", t("web.no_matches")),
      pager(page.total, state, skip));
    if (skip !== (lastSkip ?? skip)) scrollTo(0, 0);
    lastSkip = skip;
  }

  // A run of typing makes one entry in the history, which Enter closes.
  function search(isFinal) {
    clearTimeout(timer);
    if (current().page !== "browse") return;
    const state = selection(current().params);
    const isNew = (state.q ?? "") !== input.value;
    const address = isNew ? link("browse", { ...state, q: input.value }) : location.hash;
    history[isNew && !history.state?.isTyping ? "pushState" : "replaceState"]({ isTyping: isNew && !isFinal }, "", address);
    if (isNew || isFinal) load(current().params);
  }
  const typed = (event) => {
    clearTimeout(timer);
    if (!event.isComposing) timer = setTimeout(search, PAUSE_MILLISECONDS, false);
  };
  input.addEventListener("input", typed);
  input.addEventListener("compositionend", typed);
  view.signal.addEventListener("abort", () => clearTimeout(timer));
  view.update = (given) => {
    clearTimeout(timer);
    history.replaceState({}, "");
    input.value = given.get("q") ?? "";
    return load(given);
  };

  await load(params);
  const wide = matchMedia("(min-width: 761px)");
  const filters = h("details.filters", { open: wide.matches }, h("summary", t("web.narrow_down")), side);
  wide.addEventListener("change", () => (filters.open = wide.matches), { signal: view.signal });
  return [
    h("h1.hidden", t("web.search")),
    form("form.search", () => search(true), input, h("button.primary", t("web.search"))),
    h("div.browse", filters, h("div", h("div.row.ends", total, tools), results)),
  ];
}
