import { get } from "../api.js";
import { MOST_SERIES, seriesChips, sharesByGroup } from "../charts.js";
import { isScale, unusedColumns } from "../columns.js";
import { bar, field, form, h, heading, notice, section, segments } from "../dom.js";
import { countOf, nameInput } from "../editing.js";
import { documents, listed, percent, t } from "../language.js";
import { go, link, wherePairs } from "../routes.js";

const FIRST_SERIES = 3, OFFERED = 14, CHANCE_SCORE = 2, CLEAR_SCORE = 3;

const behind = (about, where) => link("browse", { about, where: wherePairs(where) });

function groupCard(group, by, widest) {
  const contrast = (each) =>
    h("li", h("a.contrast", { href: behind(each.tag, group.where) },
      h("span.name", each.tag, each.score < CHANCE_SCORE && h("span.note", " †")),
      h("span.bars", bar(each.share / widest), bar(each.share_elsewhere / widest, "other")),
      h("span.count", h("b", percent(each.share)), " ", h("span.hidden", t("web.elsewhere"), " "), percent(each.share_elsewhere)),
      each.remarks.length > 0 && h("span.said", listed(each.remarks.slice(0, 3).map((opinion) => opinion.phrase)))));
  return h("li.panel",
    h("header", h("h3", h("span.note", by), group.label), h("a.note", { href: behind(null, group.where) }, documents(group.size))),
    h("ul", group.tags.map(contrast)));
}

/** A tag or noun is counted as in the cards below. Any other word, such as a verb, is searched for. */
async function seriesOf(label, column, groups) {
  for (const filter of [{ about: label }, { q: label, match: "all" }]) {
    const page = await get("search", { ...filter, limit: 1 });
    if (!page.total && filter.about) continue;
    const found = new Map(page.columns.find(({ name }) => name === column).groups.map((group) => [group.label, group.documents]));
    return { label, filter, counts: groups.map((group) => found.get(group.label) ?? 0) };
  }
}

async function chartSection(view, column, summary, chosen, offered) {
  const isTime = column.kind === "date", description = t("web.chart_description");
  const groups = summary.groups.map(({ label, size, where }) => ({ label, documents: size, values: where[column.name] }));
  const series = await Promise.all(chosen.map((label) => seriesOf(label, column.name, groups)));
  const input = nameInput({ "data-key": "word" });
  const add = async () => {
    const word = input.value.trim();
    if (!word || !((await countOf({ about: word })) || (await countOf({ q: word, match: "all" })))) throw new Error(t("web.word_not_found", { word }));
    go("compare", { by: column.name, tag: [...new Set([...chosen, word])].slice(-MOST_SERIES) });
  };
  return section(isTime ? t("web.over_time") : t("web.side_by_side"), description,
    h("div.panel.stack", seriesChips(offered, chosen, (tag) => link("compare", { by: column.name, tag })),
      form("form.row.narrow", add, field(t("web.word_to_compare"), input), h("button.plain", t("web.add"))),
      await sharesByGroup(view, { column: column.name, isTime, groups, series, description })));
}

export default async function compare(params, view) {
  const { columns, tags, unused_columns: unused } = await get("overview");
  const by = params.get("by") ?? (columns.find(isScale) ?? columns.find(({ kind }) => kind === "text") ?? columns[0])?.name;
  if (by === undefined) return notice(t("web.nothing_to_compare"), t("web.nothing_to_compare_lead"), unusedColumns(unused));
  const summary = await get("summary", { by, limit: 6 });
  const column = columns.find(({ name }) => name === summary.by);
  const contrasts = summary.groups.flatMap((group) => group.tags);
  const leaders = summary.groups.flatMap((group) => group.tags.slice(0, 1)).filter(({ score }) => score >= CLEAR_SCORE)
    .sort((a, b) => b.score - a.score).map(({ tag }) => tag);
  const suggested = [...new Set([...leaders.slice(0, column?.kind === "date" ? 2 : 8), ...tags.map(({ label }) => label)])].slice(0, OFFERED);
  const chosen = params.has("tag") ? params.getAll("tag").slice(0, MOST_SERIES) : suggested.slice(0, FIRST_SERIES);
  const ordinary = summary.groups.filter((group) => !group.tags.length);
  const widest = Math.max(...contrasts.map(({ share }) => share));
  return [
    heading(t("web.compare_by_column", { column: summary.by }), null,
      segments(t("web.column"), columns.map(({ name }) => [name, link("compare", { by: name }), name === summary.by]))),
    unusedColumns(unused),
    column && (await chartSection(view, column, summary, chosen, suggested)),
    section(t("web.what_sets_each_apart"),
      [h("span.key.own", t("web.in_this_group")), h("span.key.other", t("web.elsewhere")), t("web.may_be_chance")],
      h("ul.groups", summary.groups.filter((group) => group.tags.length).map((group) => groupCard(group, summary.by, widest))),
      ordinary.length > 0 && h("p.chips", h("span.note", t("web.ordinary_groups")), ordinary.map((group) =>
        h("a.chip", { href: behind(null, group.where) }, group.label, h("span.count", documents(group.size))))),
      summary.groups_left_out > 0 && h("p.note", t("web.groups_left_out", { groups: summary.groups_left_out, documents: summary.documents_left_out }))),
  ];
}
