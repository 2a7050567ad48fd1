import { get } from "../api.js";
import { MOST_SERIES, seriesChips, sharesByGroup } from "../charts.js";
import { isScale, unusedColumns } from "../columns.js";
import { bar, h, heading, notice, section, segments } from "../dom.js";
import { documents, listed, number, percent, t } from "../language.js";
import { link, wherePairs } from "../routes.js";
import { bothSides, counted, measureName, MEASURES, toneFilterName, TONES, voices } from "../themes.js";
import { visitor } from "../visitor.js";

const FIRST_THEMES = 10, FIRST_QUOTED = 5, FIRST_FINDINGS = 5, FIRST_SERIES = 3, OFFERED_SERIES = 14, SEARCHED_COLUMNS = 4;
const LEADERS = 3;
const PERIODS = ["day", "week", "month", "quarter", "year"];

/** The first few items, and the rest behind a line that opens them. */
const firstFew = (selector, items, first) => [
  h(selector, items.slice(0, first)),
  items.length > first && h("details", { "data-key": selector },
    h("summary", t("web.more_choices", { count: items.length - first })), h(selector, items.slice(first))),
];

function toneBand({ tones, documents: total }) {
  const present = TONES.filter((tone) => tones[tone] > 0).reverse();
  return h("div.tones",
    h("div.band", { "aria-hidden": "true" }, present.map((tone) => h(`i.${tone}`, { vars: { share: tones[tone] } }))),
    h("div.row", present.map((tone) =>
      h(`a.tallied.${tone}`, { href: link("browse", { tone }) }, toneFilterName(tone), h("b", percent(tones[tone] / total)), h("span.count", documents(tones[tone]))))));
}

function balance({ themes, other }) {
  const widest = Math.max(1, ...themes.flatMap((theme) => [theme.praise, theme.complaints]));
  const wing = (theme, measure) =>
    h(`a.wing.${MEASURES[measure]}`, { href: counted(theme, measure), "aria-label": `${theme.name} ${measureName(measure)} ${number(theme[measure])}` },
      theme[measure] > 0 && bar(theme[measure] / widest), h("span.count", number(theme[measure])));
  const row = (theme) =>
    h("li", wing(theme, "complaints"),
      h("a.name", { href: counted(theme, "documents") }, h("span", theme.name), h("span.count", number(theme.documents))), wing(theme, "praise"));
  return h("div.panel",
    h("div.wings", h("b.negative", measureName("complaints")), h("span.note", t("web.theme_and_mentions")), h("b.positive", measureName("praise"))),
    firstFew("ol.balance", themes.map(row), FIRST_THEMES),
    other.documents > 0 && h("p.note", h("a", { href: counted(other, "complaints") }, t("web.other_complaints", { count: other.documents }))));
}

function leaders({ themes }, measure) {
  const most = themes.filter((theme) => theme[measure] > 0).toSorted((a, b) => b[measure] - a[measure]).slice(0, LEADERS);
  return most.length > 0 && h("p.chips.leaders", h(`span.tallied.${MEASURES[measure]}`, t(`web.most_${measure}`)),
    most.map((theme) => h("a.chip", { href: counted(theme, measure) }, theme.name, h("span.count", number(theme[measure])))));
}

/** Each column's clearest comes before any column's second. */
function findingList(tables) {
  const ranked = tables.flatMap((table) => table.findings.map((finding, rank) => ({ ...finding, rank }))).sort((a, b) => a.rank - b.rank);
  const item = ({ text, theme, tone, where, documents: count }) =>
    h(`li.${tone ?? "neutral"}`, h("a", { href: link("browse", { theme, tone, where: wherePairs(where) }) }, text, " ", h("span.count", documents(count))));
  if (!tables.length) return h("p.empty", t("web.nothing_to_compare_lead"));
  return [
    ranked.length ? firstFew("ul.findings", ranked.map(item), FIRST_FINDINGS) : h("p.empty", t("web.no_findings")),
    h("p.note", t("web.findings_scope", { columns: listed(tables.map(({ by }) => by)) })),
  ];
}

async function trend(view, table, columns, params, mainMeasure) {
  const state = { by: table.by, period: params.get("period"), measure: params.get("measure"), theme: params.getAll("theme") };
  const measure = Object.hasOwn(MEASURES, state.measure) ? state.measure : mainMeasure;
  const address = (change) => link("themes", { ...state, ...change });
  const themes = new Map(table.themes.toSorted((a, b) => b[measure] - a[measure]).map((theme) => [theme.name, theme]));
  const notable = table.findings.filter(({ tone }) => tone === MEASURES[measure]).map(({ theme }) => theme);
  const offered = [...new Set([...notable, ...themes.keys()])].filter((name) => themes.has(name));
  const asked = state.theme.filter((name) => themes.has(name)).slice(0, MOST_SERIES);
  const chosen = asked.length ? asked : offered.slice(0, FIRST_SERIES);
  const series = chosen.map((name) => ({
    label: name, counts: themes.get(name).cells.map((cell) => cell[measure].documents), filter: { theme: name, tone: MEASURES[measure] },
  }));
  const description = t(`web.share_of_${measure}`);
  return section(table.is_over_time ? t("web.over_time") : t("web.compare_by_column", { column: table.by }), description,
    h("div.panel.stack",
      h("div.row",
        segments(t("web.column"), columns.map(({ name }) => [name, address({ by: name, period: null }), name === table.by])),
        segments(t("web.measure"), Object.keys(MEASURES).map((each) => [measureName(each), address({ measure: each }), each === measure])),
        table.is_over_time && segments(t("web.period"), [null, ...PERIODS].map((period) =>
          [t(`web.period_${period ?? "auto"}`), address({ period }), period === state.period]))),
      table.problem && h("p.problem", { role: "alert" }, table.problem),
      seriesChips(offered.slice(0, OFFERED_SERIES), chosen, (theme) => address({ theme })),
      await sharesByGroup(view, { column: table.by, isTime: table.is_over_time, groups: table.groups, series, description }),
      table.groups_left_out > 0 && h("p.note", t("web.small_groups_left_out", { groups: table.groups_left_out }))));
}

function quoted({ themes, other }, measure) {
  const card = (theme, note, body) =>
    h("li.panel", h("header.row", h("h3", theme.name), h("a.note", { href: counted(theme, "documents") }, documents(theme.documents)), note), body);
  const cards = themes.filter((theme) => theme.documents > 0).toSorted((a, b) => b[measure] - a[measure])
    .map((theme) => card(theme, h("span.note.words", listed(theme.words.slice(0, 8))), bothSides(theme)));
  if (other.documents) cards.push(card(other, h("span.note", t("web.other_note")), voices(other, "negative")));
  return firstFew("ol.voices", cards, FIRST_QUOTED);
}

/** A period that does not suit the dates is reported beside its control, over the automatic one. */
async function crossTable(by, period) {
  try {
    return await get("themes", { by, period });
  } catch (error) {
    if (!period) throw error;
    const reply = await get("themes", { by });
    return { ...reply, themes: { ...reply.themes, problem: error.message } };
  }
}

export default async function findings(params, view) {
  const { columns, unused_columns: unused } = await get("overview");
  // That low ratings hold the complaints is no news, so scales come last.
  const order = (column) => (column.kind === "date" ? 0 : isScale(column) ? 2 : 1);
  const names = columns.toSorted((a, b) => order(a) - order(b)).map(({ name }) => name);
  const by = params.get("by") ?? names[0];
  const searched = [...new Set([by, ...names.slice(0, SEARCHED_COLUMNS)])];
  const replies = await Promise.all(searched.map((name) => crossTable(name, name === by ? params.get("period") : null)));
  const [{ themes: all, main_measure: measure }] = replies;
  const editor = visitor.isOwner && h("a.button", { href: link("codebook") }, t("web.edit_themes"));
  if (!all.themes.length) return notice(t("web.no_themes"), t("web.no_themes_lead"), editor);
  return [
    heading(visitor.collection, t("web.findings_lead", { count: all.documents, themes: all.themes.length }), editor),
    toneBand(all),
    h("div.split.findings-first",
      section(t("web.praise_and_complaints"), t("web.figures_open_documents"), balance(all)),
      section(t("web.findings"), null, leaders(all, "complaints"), leaders(all, "praise"),
        findingList(by ? replies.map(({ themes }) => themes) : []))),
    by && (await trend(view, all, columns, params, measure)),
    unusedColumns(unused),
    section(t("web.in_their_words"), t("web.themes_caution"), quoted(all, measure)),
  ];
}
