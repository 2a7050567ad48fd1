// Shares by the groups of a column, as a chart and as a table.

import { h, table } from "./dom.js";
import { number, percent, t } from "./language.js";
import { link, wherePairs } from "./routes.js";

export const MOST_SERIES = 5;
// None is the green of praise or the red of complaints, as a series of either may come in any place.
const COLOURS = ["hue-2", "ink", "hue-4", "edge", "hue-3"];
const POINTS = ["circle", "rect", "triangle", "rectRot", "rectRounded"];
const MOST_UPRIGHT_BARS = 12, LONGEST_UPRIGHT_LABEL = 10, PIXELS_PER_LETTER = 13;

/** Cut in the middle, as product names often differ only at their ends. */
function shortened(text, most) {
  const letters = [...text], half = Math.floor(most / 2);
  return letters.length <= most ? text : [...letters.slice(0, most - half - 1), "…", ...letters.slice(-half)].join("");
}

async function chart(view, { isTime, labels, series, description, pick }) {
  await import("./vendor/chart.js-4.6.4/chart.umd.min.js");
  const canvas = h("canvas", { role: "img", "aria-label": description });
  const isSideways = !isTime && (labels.length > MOST_UPRIGHT_BARS || labels.some((label) => label.length > LONGEST_UPRIGHT_LABEL));
  let drawn;

  function draw() {
    const style = getComputedStyle(document.body);
    const colour = (name) => style.getPropertyValue(`--${name}`).trim();
    const room = (share) => Math.floor((canvas.parentNode.clientWidth * share) / PIXELS_PER_LETTER);
    const datasets = series.map(({ label, shares }, place) => ({
      label: shortened(label, room(0.7)), data: shares, borderColor: colour(COLOURS[place]), backgroundColor: colour(COLOURS[place]),
      borderWidth: isTime ? 2 : 0, borderRadius: 2, maxBarThickness: 30,
      pointStyle: POINTS[place], pointRadius: labels.length > 60 ? 1 : 4, pointHitRadius: 10, clip: false,
    }));
    const groups = {
      grid: { display: false }, border: { color: colour("soft") },
      ticks: { autoSkip: isTime, callback: (place) => (isSideways ? shortened(labels[place], room(0.42)) : labels[place]) },
    };
    const shares = {
      beginAtZero: true, grid: { color: colour("line") }, border: { display: false },
      ticks: { maxTicksLimit: 6, callback: (share) => `${Number((share * 100).toFixed(2))}%` },
    };
    Chart.defaults.font.family = style.fontFamily;
    Chart.defaults.color = colour("soft");
    drawn?.destroy();
    drawn = new Chart(canvas, {
      type: isTime ? "line" : "bar",
      data: { labels, datasets },
      options: {
        animation: false,
        maintainAspectRatio: false,
        indexAxis: isSideways ? "y" : "x",
        onClick: (_, [hit]) => hit && pick(hit.datasetIndex, hit.index),
        onHover: (_, hits) => canvas.classList.toggle("pointing", hits.length > 0),
        scales: isSideways ? { x: { ...shares, position: "top" }, y: groups } : { x: groups, y: shares },
        plugins: {
          legend: { position: isSideways ? "top" : "bottom", labels: { usePointStyle: true, boxHeight: 7, padding: 16 } },
          tooltip: {
            callbacks: {
              title: ([item]) => shortened(item.label, room(0.9)),
              label: (item) => `${item.dataset.label}: ${percent(item.raw)}`,
            },
          },
        },
      },
    });
  }

  view.mounted = draw;
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw, { signal: view.signal });
  // A click on the chart may be what left the page, and the library is still handling it.
  view.signal.addEventListener("abort", () => setTimeout(() => drawn?.destroy()));
  return h("div.chart", { vars: isSideways ? { height: `${90 + labels.length * (14 + 7 * series.length)}px` } : {} }, canvas);
}

/**
 * Each of `series` has a `label`, its `counts` of documents by group, and the `filter` that finds those documents.
 * A group with no documents has no share, and leaves a gap.
 */
export async function sharesByGroup(view, { column, isTime, groups, series, description }) {
  const shown = [...groups.keys()].filter((place) => !isTime || /^\d{4}/.test(groups[place].label));
  const share = (line, place) => (groups[place].documents ? line.counts[place] / groups[place].documents : null);
  const href = (filter, place) => link("browse", { ...filter, where: wherePairs({ [column]: groups[place].values }) });
  const row = (group, place) => [
    h("span.clamp", { title: group.label }, group.label), h("a", { href: href({}, place) }, number(group.documents)),
    ...series.map((line) => group.documents > 0 && h("a", { href: href(line.filter, place) }, percent(share(line, place)))),
  ];
  return [
    await chart(view, {
      isTime, description,
      labels: shown.map((place) => groups[place].label),
      series: series.map((line) => ({ label: line.label, shares: shown.map((place) => share(line, place)) })),
      pick: (line, point) => (location.hash = href(series[line].filter, shown[point])),
    }),
    h("details", { "data-key": "table" }, h("summary", t("web.show_as_a_table")),
      table([column, t("web.document_column"), ...series.map(({ label }) => label)], groups.map(row))),
  ];
}

/** Chips that choose a chart's series. `address` gives the link to a new choice. */
export function seriesChips(offered, chosen, address) {
  return h("div.chips", [...new Set([...offered, ...chosen])].map((name) => {
    const isOn = chosen.includes(name);
    const next = isOn ? chosen.filter((other) => other !== name) : [...chosen, name].slice(-MOST_SERIES);
    return h("a.chip", { href: address(next), "data-key": `series ${name}`, "aria-current": isOn && "true" }, name);
  }));
}
