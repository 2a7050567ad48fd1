// The collection as a whole: what to take away, what to put in, and how to renew it.

import { get, post } from "../api.js";
import { button, field, fill, form, h, heading, toast } from "../dom.js";
import { downloadButton } from "../downloads.js";
import { finish, takeOutcome, watchJob } from "../jobs.js";
import { documents, language, t } from "../language.js";
import { link, refresh } from "../routes.js";
import { choiceOf, fileButton, sendFile, sending } from "../uploads.js";
import { visitor } from "../visitor.js";

const ORDERS = { ymd: t("web.order_ymd"), mdy: t("web.order_mdy"), dmy: t("web.order_dmy") };

const card = (title, note, work, ...children) => form("form.panel.task", work, h("h2", title), h("p.note", note), children);

function datesCard({ column, example, readings, chosen }) {
  const answer = (value, label) => h("label.tick", h("input", { type: "radio", name: "reading", value, required: true, checked: value === chosen }), label);
  const settle = async ({ target }) => {
    await post("columns/read", { column, reading: new FormData(target).get("reading") });
    toast(t("web.dates_settled", { column }));
    refresh();
  };
  const node = card(t("web.dates_title", { column }), t("web.dates_note", { example }), settle,
    h("div", Object.entries(readings).map(([order, date]) => answer(order, t("web.order_gives", { order: ORDERS[order], date }))),
      answer("text", t("web.not_dates"))),
    h("div.row", h("button.plain", t("web.settle_dates"))));
  node.classList.toggle("warning", chosen === "auto");
  return node;
}

function downloadsCard(columns) {
  const by = choiceOf("by", [["", t("web.no_comparison")], ...columns.map(({ name }) => [name, name])], columns[0]?.name);
  const compared = () => ({ by: by.value });
  return card(t("web.downloads"), t("web.downloads_note"), () => {},
    columns.length > 0 && field(t("web.compared_by"), by),
    h("div.row",
      downloadButton("plain", t("web.the_report"), "export/report", compared, "-report.html"),
      downloadButton("plain", t("web.the_workbook"), "export/findings", compared, "-findings.xlsx")),
    h("div.row.tight", h("span.note", t("web.all_rows")),
      downloadButton("small", "Excel", "export", () => ({ format: "xlsx" }), ".xlsx"),
      downloadButton("small", "CSV", "export", () => ({ format: "csv" }), ".csv")));
}

function additionsCard(signal) {
  const define = async ([file]) => {
    const { terms } = await sending(signal, (key) => sendFile(key, file).then(() => post("add/glossary", null, { upload: key })));
    finish([t("web.glossary_added", { count: terms })]);
  };
  return card(t("web.additions"), t("web.add_lead"), () => {},
    h("div.row", h("a.button.primary", { href: link("add") }, t("web.add_title"))),
    h("p.note", t("web.glossary_note")),
    h("div.row", fileButton("plain", t("web.choose_glossary"), define)));
}

function refitCard(topics, run) {
  const count = h("input", { type: "number", min: 1, value: topics, placeholder: t("web.automatic") });
  const newThemes = h("input", { type: "checkbox" });
  const refit = () => run("refit", { topics: Number(count.value) || null, new_themes: newThemes.checked }, t("web.refitting"));
  return card(t("web.refit"), t("web.refit_note"), refit,
    field(t("web.number_of_topics"), count), h("label.tick", newThemes, t("web.new_themes")),
    h("div.row", h("button.plain", t("web.refit"))));
}

function againCard(kept, run) {
  const earlier = ({ file, time, documents: count }) =>
    h("li.row.ends",
      h("div", t("web.kept_until", { time: new Date(time).toLocaleString(language, { dateStyle: "medium", timeStyle: "short" }), count }), h("p.note", file)),
      button("small", t("web.return_to_this"), () => run("return", { file }, t("web.returning"))));
  return card(t("web.again_title"), t("web.again_lead"), () => {},
    h("div.row", h("a.button", { href: link("again") }, t("web.again_button"))),
    kept.length > 0 && h("div", h("h3", t("web.earlier_collections")), h("ul.lines", kept.map(earlier))));
}

export default async function data(params, view) {
  // A collection that cannot be shown may still be refitted or replaced.
  const overview = get("overview").catch(() => ({ columns: [] }));
  const [upkeep, { columns }, job] = await Promise.all([get("upkeep"), overview, get("job")]);
  const { remarks, error: failure } = takeOutcome(job);
  const [root, problem] = [h("div"), h("p.problem", { role: "alert" }, failure)];
  const watch = async (title) => finish(await watchJob(root, title, view.signal));
  const run = (path, body, title) => post(path, body).then(() => watch(title));
  const dates = (isSettled) => upkeep.dates.filter(({ chosen }) => (chosen !== "auto") === isSettled).map(datesCard);
  fill(root,
    heading(t("web.data"), t("web.data_lead", { name: visitor.collection, size: documents(upkeep.documents) })),
    problem,
    remarks.length > 0 && h("div.outcome", { role: "status" }, remarks.map((remark) => h("p", remark)), h("a", { href: link("") }, t("web.see_the_results"))),
    h("div.tasks", dates(false), downloadsCard(columns), additionsCard(view.signal), refitCard(upkeep.topics, run), againCard(upkeep.kept, run), dates(true)));
  if (job.state === "running") watch(t("web.changing")).catch((error) => fill(problem, error.message));
  else if (remarks.length) view.mounted = () => scrollTo(0, 0);
  return root;
}
