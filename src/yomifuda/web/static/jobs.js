// Long changes to the collection, which the server runs one at a time.

import { get } from "./api.js";
import { fill, h } from "./dom.js";
import { number, t } from "./language.js";
import { current, go, refresh } from "./routes.js";

const POLL_MILLISECONDS = 400;
let outcome = []; // null if the page was left before the job ended

/**
 * Shows the running job's progress in `root`. Gives its remarks, less those `seen` in a preview, or throws its error.
 * Gives null once the page is left.
 */
export async function watchJob(root, title, signal, seen = []) {
  const stage = h("p.lead", { role: "status" });
  const count = h("p.note");
  const meter = h("div.meter", { role: "progressbar", "aria-label": t("web.progress") });
  const earlier = [...root.children];
  fill(root, h("div.notice", h("h1", title), stage, meter, count));
  try {
    for (let job = await get("job"); !signal.aborted; job = await get("job")) {
      if (job.state === "failed") throw new Error(job.error);
      if (job.state !== "running") return job.remarks.filter((remark) => !seen.includes(remark));
      const text = job.stage || t("web.starting");
      if (stage.textContent !== text) stage.textContent = text;
      count.textContent = job.total ? `${number(job.done)} / ${number(job.total)}` : job.done ? number(job.done) : "";
      meter.classList.toggle("endless", !job.total);
      meter.style.setProperty("--share", job.total ? job.done / job.total : 0.3);
      meter.ariaValueNow = job.total ? Math.round((100 * job.done) / job.total) : null;
      await new Promise((resume) => setTimeout(resume, POLL_MILLISECONDS));
    }
    outcome = null;
    return null;
  } catch (error) {
    fill(root, earlier); // the form that started it, as it was filled in
    throw error;
  }
}

/** Opens a page, or draws it again. The data page then shows the remarks, once. */
export function finish(remarks, page = "data") {
  if (remarks === null) return;
  outcome = page === "data" ? remarks : [];
  if (current().page === page) refresh();
  else go(page);
}

/** What has not been told yet. `job` is the server's latest. */
export function takeOutcome(job) {
  const untold = outcome === null ? job : { remarks: outcome, error: "" };
  outcome = [];
  return untold;
}
