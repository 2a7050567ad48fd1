import { get, post, upload } from "../api.js";
import { action, button, field, fill, form, h, heading, table } from "../dom.js";
import { number, t } from "../language.js";
import { refresh } from "../routes.js";
import { visitor } from "../visitor.js";

const POLL_MILLISECONDS = 400;

export default function setup(params, view) {
  const root = h("div.setup");
  const problem = h("p.problem", { role: "alert" });
  const report = (message) => fill(problem, message);

  const receive = action(async (send) => {
    report("");
    root.setAttribute("aria-busy", "true");
    try {
      await send();
      await confirm({});
    } finally {
      root.removeAttribute("aria-busy");
    }
  }, report);
  const take = (file) => file && receive(() => upload(file));

  function choose(error = "") {
    const onchange = ({ target }) => {
      take(target.files[0]);
      target.value = ""; // or choosing the same file, once mended, would do nothing
    };
    const sample = (name, label) => button("plain", label, () => receive(() => post("sample", { name })), { "data-key": name });
    report(error);
    fill(root,
      heading(t("web.setup_title"),
        t("web.setup_lead")),
      h("label.drop", h("input.hidden", { type: "file", onchange }),
        h("span.fan", { "aria-hidden": "true", lang: "ja" }, [..."よみ札"].map((letter) => h("span", letter))),
        h("strong", t("web.drop_file")),
        h("span.note", "Excel · CSV · JSON · JSONL · Parquet")),
      problem,
      h("div.row", h("span.note", t("web.try_sample")),
        sample("reviews", t("web.product_reviews")), sample("articles", t("web.computing_articles"))));
  }

  async function confirm(reading) {
    const preview = await get("preview", reading);
    const boxes = preview.columns.map((value) => h("input", { type: "checkbox", value, checked: preview.text_columns.includes(value) }));
    const title = h("select", h("option", { value: "" }, t("web.no_title_column")),
      preview.columns.map((value) => h("option", { value, selected: value === preview.title_column }, value)));
    const build = async () => {
      const text_columns = boxes.filter((box) => box.checked).map((box) => box.value);
      if (!text_columns.length) throw new Error(t("web.no_text_column"));
      await post("build", { text_columns, title_column: title.value || null, ...reading });
      watch();
    };
    const encoding = h("input", { value: reading.encoding, placeholder: "cp932" });
    const sheet = h("input", { value: reading.sheet });
    const reread = () => confirm({ encoding: encoding.value.trim() || null, sheet: sheet.value || null });
    fill(root,
      heading(t("web.columns_title"),
        t("web.columns_lead")),
      form("form.stack", build,
        table(boxes.map((box) => h("label.tick", box, box.value)), preview.rows.map((row) => row.map((cell) => h("span.clamp", cell)))),
        preview.remarks.map((notice) => h("p.note", notice)),
        h("div.row.ends", field(t("web.title_column"), title),
          h("div.row", button("plain", t("web.another_file"), () => choose()), h("button.primary", t("web.build"))))),
      h("details", h("summary", t("web.garbled_or_the_wrong_sheet")),
        form("form.row", reread, field(t("web.encoding"), encoding), field(t("web.sheet"), sheet),
          h("button.plain", t("web.read_again")))),
      problem);
    // On a phone, the column that was guessed may lie beyond the edge.
    root.querySelector("th:has(:checked)")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  async function watch() {
    const stage = h("p.lead", { role: "status" });
    const count = h("p.note");
    const meter = h("div.meter", { role: "progressbar", "aria-label": t("web.progress") });
    fill(root, h("div.notice", h("h1", t("web.building_the_collection")), stage, meter, count));
    while (!view.signal.aborted) {
      const status = await get("session").then((session) => session.status, () => null);
      if (status?.state !== "building") return refresh();
      const text = status.stage || t("web.starting");
      if (stage.textContent !== text) stage.textContent = text;
      count.textContent = status.total ? `${number(status.done)} / ${number(status.total)}` : status.done ? number(status.done) : "";
      meter.classList.toggle("endless", !status.total);
      meter.style.setProperty("--share", status.total ? status.done / status.total : 0.3);
      meter.ariaValueNow = status.total ? Math.round((100 * status.done) / status.total) : null;
      await new Promise((resume) => setTimeout(resume, POLL_MILLISECONDS));
    }
  }

  // The whole window takes the drop, as a near miss would otherwise open the file in place of the app.
  for (const kind of ["dragover", "dragleave", "drop"]) {
    addEventListener(kind, (event) => {
      event.preventDefault();
      root.classList.toggle("dragging", kind === "dragover");
      if (kind === "drop" && root.contains(problem)) take(event.dataTransfer.files[0]);
    }, { signal: view.signal });
  }

  const { state, error } = visitor.status;
  if (state === "building") watch();
  else choose(error && t("web.build_failed", { reason: error }));
  return root;
}
