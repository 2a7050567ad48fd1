import { get, post, upload } from "../api.js";
import { action, button, field, fill, form, h, heading, table } from "../dom.js";
import { number, phrase, t } from "../language.js";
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
      heading(t("See what your text is about", "文章の山に、見出しを。"),
        t("Give yomifuda reviews, survey answers or articles. It finds the topics and tags each one, with no training data.",
          "レビュー、アンケート、記事。学習データなしでトピックを見つけ、一件ずつタグを付けます。")),
      h("label.drop", h("input.hidden", { type: "file", onchange }),
        h("span.fan", { "aria-hidden": "true", lang: "ja" }, [..."よみ札"].map((letter) => h("span", letter))),
        h("strong", t("Drop a file here, or choose one", "ファイルをドロップ、または選択")),
        h("span.note", "Excel · CSV · JSON · JSONL · Parquet")),
      problem,
      h("div.row", h("span.note", t("Or try a model-written sample:", "モデルが書いたサンプルで試す：")),
        sample("reviews", t("Product reviews", "商品レビュー")), sample("articles", t("Computing articles", "コンピューターの記事"))));
  }

  async function confirm(reading) {
    const preview = await get("preview", reading);
    const boxes = preview.columns.map((value) => h("input", { type: "checkbox", value, checked: preview.text_columns.includes(value) }));
    const title = h("select", h("option", { value: "" }, t("None", "なし")),
      preview.columns.map((value) => h("option", { value, selected: value === preview.title_column }, value)));
    const build = async () => {
      const text_columns = boxes.filter((box) => box.checked).map((box) => box.value);
      if (!text_columns.length) throw new Error(t("Tick the column that holds the text.", "本文の列を選んでください。"));
      await post("build", { text_columns, title_column: title.value || null, ...reading });
      watch();
    };
    const encoding = h("input", { value: reading.encoding, placeholder: "cp932" });
    const sheet = h("input", { value: reading.sheet });
    const reread = () => confirm({ encoding: encoding.value.trim() || null, sheet: sheet.value || null });
    fill(root,
      heading(t("Which column holds the text?", "本文の列はどれですか"),
        t("The other columns can be used to compare and narrow down.", "ほかの列は、比較や絞り込みに使えます。")),
      form("form.stack", build,
        table(boxes.map((box) => h("label.tick", box, box.value)), preview.rows.map((row) => row.map((cell) => h("span.clamp", cell)))),
        preview.remarks.map((remark) => h("p.note", phrase(remark))),
        h("div.row.ends", field(t("Title column", "タイトルの列"), title),
          h("div.row", button("plain", t("Another file", "別のファイル"), () => choose()), h("button.primary", t("Build", "この内容で作成"))))),
      h("details", h("summary", t("Garbled, or the wrong sheet?", "文字化けしている・シートが違う")),
        form("form.row", reread, field(t("Encoding", "文字コード"), encoding), field(t("Sheet", "シート名"), sheet),
          h("button.plain", t("Read again", "読み直す")))),
      problem);
    // On a phone, the column that was guessed may lie beyond the edge.
    root.querySelector("th:has(:checked)")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  async function watch() {
    const stage = h("p.lead", { role: "status" });
    const count = h("p.note");
    const meter = h("div.meter", { role: "progressbar", "aria-label": t("Progress", "進み具合") });
    fill(root, h("div.notice", h("h1", t("Building the collection", "コレクションを作成中")), stage, meter, count));
    while (!view.signal.aborted) {
      const status = await get("session").then((session) => session.status, () => null);
      if (status?.state !== "building") return refresh();
      const text = phrase(status.stage) || t("Starting", "準備しています");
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
  else choose(error && t("The build failed: ", "作成できませんでした：") + phrase(error));
  return root;
}
