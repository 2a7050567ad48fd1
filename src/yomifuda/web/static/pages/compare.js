import { get } from "../api.js";
import { shareChart } from "../chart.js";
import { bar, h, heading, notice, section, table } from "../dom.js";
import { documents, number, percent, phrase, t } from "../language.js";
import { link, wherePairs } from "../routes.js";

const MOST_SERIES = 5, FIRST_SERIES = 3, OFFERED = 14, CHANCE_SCORE = 2;

const behind = (about, where) => link("browse", { about, where: wherePairs(where) });

function groupCard(group, by, widest) {
  const contrast = (each) =>
    h("li", h("a.contrast", { href: behind(each.tag, group.where) },
      h("span.name", each.tag, each.score < CHANCE_SCORE && h("span.note", " †")),
      h("span.bars", bar(each.share / widest), bar(each.share_elsewhere / widest, "other")),
      h("span.count", h("b", percent(each.share)), h("span.hidden", t(", elsewhere", "、ほかでは")), " ", percent(each.share_elsewhere)),
      each.remarks.length > 0 && h("span.said", each.remarks.slice(0, 3).map((remark) => remark.phrase).join(t(", ", "、")))));
  return h("li.panel",
    h("header", h("h3", h("span.note", by), phrase(group.label)), h("a.note", { href: behind(null, group.where) }, documents(group.size))),
    h("ul", group.tags.map(contrast)));
}

async function chartSection(view, column, chosen, offered) {
  const isDate = column.kind === "date";
  const groups = column.groups.filter((group) => !isDate || /^\d{4}/.test(group.label));
  const series = await Promise.all(chosen.map(async (about) => {
    const counts = (await get("search", { about, limit: 1 })).columns.find(({ name }) => name === column.name).groups;
    const found = new Map(counts.map((group) => [group.label, group.documents]));
    return { label: about, data: groups.map((group) => (found.get(group.label) ?? 0) / (group.documents || 1)) };
  }));
  const href = (line, place) => behind(chosen[line], { [column.name]: groups[place].values });
  const toggle = (tag) => {
    const isOn = chosen.includes(tag);
    const tags = isOn ? chosen.filter((other) => other !== tag) : [...chosen, tag].slice(-MOST_SERIES);
    return h("a.chip", { href: link("compare", { by: column.name, tag: tags }), "data-key": tag, "aria-current": isOn && "true" }, tag);
  };
  const description = t("The share of documents that mention each tag", "各タグに触れている文書の割合");
  const labels = groups.map((group) => phrase(group.label));
  const pick = (line, place) => (location.hash = href(line, place));
  return section(isDate ? t("Over time", "時間による変化") : t("Side by side", "並べて見る"), description,
    h("div.panel.stack", h("div.chips", offered.map(toggle)),
      await shareChart(view, { type: isDate ? "line" : "bar", labels, series, description, pick }),
      h("details", h("summary", t("Show as a table", "表で見る")),
        table([column.name, t("Documents", "文書数"), ...chosen], groups.map((group, place) =>
          [labels[place], number(group.documents), ...series.map(({ data }, line) => h("a", { href: href(line, place) }, percent(data[place])))])))));
}

export default async function compare(params, view) {
  const { columns, tags } = await get("overview");
  const by = params.get("by") ?? (columns.find(({ kind }) => kind !== "date") ?? columns[0])?.name;
  if (by === undefined) {
    return notice(t("Nothing to compare by", "比較できる列がありません"),
      t("Comparing needs a column that sorts documents into groups, such as a rating, a product or a date.",
        "評価、商品、日付など、文書をグループに分けられる列があると比較できます。"));
  }
  const summary = await get("summary", { by, limit: 6 });
  const column = columns.find(({ name }) => name === summary.by);
  const contrasts = summary.groups.flatMap((group) => group.tags);
  const leaders = summary.groups.flatMap((group) => group.tags.slice(0, 1)).sort((a, b) => b.score - a.score).map(({ tag }) => tag);
  const common = tags.map(({ label }) => label);
  const suggested = [...new Set(column?.kind === "date" ? [...leaders.slice(0, 2), ...common] : [...leaders.slice(0, 8), ...common])].slice(0, OFFERED);
  const chosen = params.has("tag") ? params.getAll("tag").slice(0, MOST_SERIES) : suggested.slice(0, FIRST_SERIES);
  const ordinary = summary.groups.filter((group) => !group.tags.length);
  const widest = Math.max(...contrasts.map(({ share }) => share));
  return [
    heading(t(`Compare by ${summary.by}`, `「${summary.by}」で比べる`), null,
      h("nav.segments", { "aria-label": t("Column", "列") }, columns.map(({ name }) =>
        h("a", { href: link("compare", { by: name }), "data-key": `by ${name}`, "aria-current": name === summary.by && "true" }, name)))),
    column && chosen.length > 0 && (await chartSection(view, column, chosen, [...new Set([...suggested, ...chosen])])),
    section(t("What sets each apart", "それぞれの特徴"),
      [h("span.key.own", t("In this group", "このグループ")), h("span.key.other", t("Elsewhere", "それ以外")), t("† may be chance", "† 偶然の可能性あり")],
      h("ul.groups", summary.groups.filter((group) => group.tags.length).map((group) => groupCard(group, summary.by, widest))),
      ordinary.length > 0 && h("p.chips", h("span.note", t("No tag stands out in", "目立つタグのないグループ")), ordinary.map((group) =>
        h("a.chip", { href: behind(null, group.where) }, phrase(group.label), h("span.count", documents(group.size))))),
      summary.groups_left_out > 0 && h("p.note", t(`The ${summary.groups_left_out} smallest groups (${documents(summary.documents_left_out)}) are not shown.`,
        `小さい${summary.groups_left_out}グループ（${documents(summary.documents_left_out)}）は省いています。`))),
  ];
}
