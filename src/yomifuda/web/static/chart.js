import { h } from "./dom.js";
import { percent } from "./language.js";

const POINTS = ["circle", "rect", "triangle", "rectRot", "rectRounded"];

/** Shares from 0 to 1, as lines or grouped bars. `pick` is given the series and the label that were clicked. */
export async function shareChart(view, { type, labels, series, description, pick }) {
  await import("./vendor/chart.js-4.6.4/chart.umd.min.js");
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
