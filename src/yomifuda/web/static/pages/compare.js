import { get } from "../api.js";
import { bar, h, heading, notice, section, table } from "../dom.js";
import { documents, listed, number, percent, t } from "../language.js";
import { link, wherePairs } from "../routes.js";

const MOST_SERIES = 5, FIRST_SERIES = 3, OFFERED = 14, CHANCE_SCORE = 2;
const POINTS = ["circle", "rect", "triangle", "rectRot", "rectRounded"];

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

/** Shares from 0 to 1, as lines or grouped bars. `pick` is given the series and the label that were clicked. */
async function shareChart(view, { type, labels, series, description, pick }) {
  await import("../vendor/chart.js-4.6.4/chart.umd.min.js");
  const canvas = h("canvas", { role: "img", "aria-label": description });
  let chart;

  function draw() {
    const style = getComputedStyle(document.body);
    const colour = (name) => style.getPropertyValue(`--${name}`).trim();
    const datasets = series.map(({ label, data }, place) => ({
      label, data, borderColor: colour(`hue-${place}`), backgroundColor: colour(`hue-${place}`),
      borderWidth: type === "line" ? 2 : 0, borderRadius: 2, maxBarThickness: 30,
      pointStyle: POINTS[place], pointRadius: 4, pointHitRadius: 10, clip: false,
    }));
    Chart.defaults.font.family = style.fontFamily;
    Chart.defaults.color = colour("soft");
    chart?.destroy();
    chart = new Chart(canvas, {
      type,
      data: { labels, datasets },
      options: {
        animation: false,
        maintainAspectRatio: false,
        onClick: (_, [hit]) => hit && pick(hit.datasetIndex, hit.index),
        onHover: (_, hits) => canvas.classList.toggle("pointing", hits.length > 0),
        scales: {
          x: { grid: { display: false }, border: { color: colour("soft") } },
          y: { beginAtZero: true, grid: { color: colour("line") }, border: { display: false },
            ticks: { maxTicksLimit: 6, callback: (share) => `${Number((share * 100).toFixed(2))}%` } },
        },
        plugins: {
          legend: { position: "bottom", labels: { usePointStyle: true, boxHeight: 7, padding: 16 } },
          tooltip: { callbacks: { label: (item) => `${item.dataset.label}: ${percent(item.raw)}` } },
        },
      },
    });
  }

  view.mounted = draw;
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw, { signal: view.signal });
  view.signal.addEventListener("abort", () => {
    // A click on the chart may be what left the page, and the library is still handling it.
    setTimeout(() => chart?.destroy());
  });
  return h("div.chart", canvas);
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
  const description = t("web.chart_description");
  const labels = groups.map((group) => group.label);
  const pick = (line, place) => (location.hash = href(line, place));
  return section(isDate ? t("web.over_time") : t("web.side_by_side"), description,
    h("div.panel.stack", h("div.chips", offered.map(toggle)),
      await shareChart(view, { type: isDate ? "line" : "bar", labels, series, description, pick }),
      h("details", h("summary", t("web.show_as_a_table")),
        table([column.name, t("web.document_column"), ...chosen], groups.map((group, place) =>
          [labels[place], number(group.documents), ...series.map(({ data }, line) => h("a", { href: href(line, place) }, percent(data[place])))])))));
}

export default async function compare(params, view) {
  const { columns, tags } = await get("overview");
  const by = params.get("by") ?? (columns.find(({ kind }) => kind !== "date") ?? columns[0])?.name;
  if (by === undefined) {
    return notice(t("web.nothing_to_compare"),
      t("web.nothing_to_compare_lead"));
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
    heading(t("web.compare_by_column", { column: summary.by }), null,
      h("nav.segments", { "aria-label": t("web.column") }, columns.map(({ name }) =>
        h("a", { href: link("compare", { by: name }), "data-key": `by ${name}`, "aria-current": name === summary.by && "true" }, name)))),
    column && chosen.length > 0 && (await chartSection(view, column, chosen, [...new Set([...suggested, ...chosen])])),
    section(t("web.what_sets_each_apart"),
      [h("span.key.own", t("web.in_this_group")), h("span.key.other", t("web.elsewhere")), t("web.may_be_chance")],
      h("ul.groups", summary.groups.filter((group) => group.tags.length).map((group) => groupCard(group, summary.by, widest))),
      ordinary.length > 0 && h("p.chips", h("span.note", t("web.ordinary_groups")), ordinary.map((group) =>
        h("a.chip", { href: behind(null, group.where) }, group.label, h("span.count", documents(group.size))))),
      summary.groups_left_out > 0 && h("p.note", t("web.groups_left_out", { groups: summary.groups_left_out, documents: summary.documents_left_out }))),
  ];
}
