// Building a collection: the first one, or one to start again with.

import { get, post } from "../api.js";
import { button, field, fill, form, h, heading } from "../dom.js";
import { finish, watchJob } from "../jobs.js";
import { t } from "../language.js";
import { choiceOf, dropZone, fileButton, firstRows, readingPanel, sendFile, sending } from "../uploads.js";
import { visitor } from "../visitor.js";

const SAMPLES = { shop: t("web.shop_reviews"), reviews: t("web.product_reviews"), articles: t("web.computing_articles") };

/** Gives its `node`, and the upload that was `sent`, if any. */
function glossaryPicker(signal) {
  const status = h("span.note", { role: "status" }, t("web.glossary_optional"));
  const forget = () => {
    picker.sent?.drop();
    picker.sent = null;
    fill(status, t("web.glossary_optional"));
  };
  const take = async ([file]) => {
    forget();
    picker.sent = await sending(signal, (key) => sendFile(key, file).then(() => get("preview/glossary", { upload: key })));
    fill(status, t("web.glossary_read", { name: file.name, count: picker.sent.terms }), button("quiet", t("web.leave_out"), forget));
  };
  const picker = { sent: null, node: h("div.row", fileButton("small", t("web.choose_glossary"), take), status) };
  return picker;
}

/** `build` is given the columns that were chosen. */
function columnsForm(sent, preview, extras, build) {
  const boxes = preview.columns.map((value) => h("input", { type: "checkbox", value, checked: preview.text_columns.includes(value), onchange: warn }));
  const ticked = () => boxes.filter((box) => box.checked).map((box) => box.value);
  const title = choiceOf("title", [["", t("web.no_title_column")], ...preview.columns.map((name) => [name, name])], preview.title_column);
  const [warning, submit] = [h("p.warning", { role: "status" }), h("button.primary")];
  function warn() {
    const columns = sent.is_folder ? [] : ticked().filter((name) => !preview.prose_columns.includes(name));
    fill(warning, columns.length > 0 && t("web.not_prose", { columns }));
    fill(submit, t(columns.length ? "web.build_anyway" : "web.build"));
  }
  warn();
  const send = () => {
    if (!ticked().length) throw new Error(t("web.no_text_column"));
    return build({ text_columns: ticked(), title_column: title.value });
  };
  return form("form.stack", send,
    firstRows(sent, preview, (name, place) => h("label.tick", boxes[place], name)), warning, extras,
    h("div.row.ends", sent.is_folder ? h("span") : field(t("web.title_column"), title), submit));
}

export default function setup(params, view) {
  const root = h("div.setup");
  const { state, error } = visitor.status;
  const isAgain = state === "ready";
  const picker = dropZone(view.signal, confirm);

  function choose(failure = "") {
    const sample = ([name, label]) =>
      button("plain", label, () => picker.receive((key) => post("sample", { name }, { upload: key }).then(() => ({ isSample: true }))), { "data-key": name });
    fill(root,
      isAgain ? heading(t("web.again_title"), t("web.again_lead")) : heading(t("web.setup_title"), t("web.setup_lead")),
      failure && h("p.problem", { role: "alert" }, t("web.build_failed", { reason: failure })),
      picker.node,
      h("div.row", h("span.note", t("web.try_sample")), Object.entries(SAMPLES).map(sample)));
  }

  async function watch(seen) {
    const remarks = await watchJob(root, t("web.building_the_collection"), view.signal, seen);
    if (remarks === null) return;
    const { dates } = await get("upkeep");
    // The first remark only says that it was built.
    finish(remarks, remarks.length > 1 || dates.some(({ chosen }) => chosen === "auto") ? "data" : "");
  }

  async function confirm(sent) {
    const glossary = glossaryPicker(view.signal);
    const note = isAgain ? t("web.again_note") : sent.isSample && t("web.sample_note");
    async function draw(reading) {
      const preview = await get("preview", { upload: sent.key, ...reading });
      return columnsForm(sent, preview, [glossary.node, note && h("p.warning", note)], async (columns) => {
        await post("build", { ...columns, ...reading, glossary: glossary.sent?.key, start_again: isAgain }, { upload: sent.key });
        await watch(preview.remarks);
      });
    }
    const back = () => {
      sent.drop();
      glossary.sent?.drop();
      choose();
    };
    fill(root,
      sent.is_folder ? heading(t("web.notes_title"), t("web.notes_lead")) : heading(t("web.columns_title"), t("web.columns_lead")),
      await readingPanel(sent, draw),
      h("div.row", button("plain", t("web.another_file"), back)));
    // On a phone, the column that was guessed may lie beyond the edge.
    root.querySelector("th:has(:checked)")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  if (state === "building") watch().catch((failure) => choose(failure.message));
  else choose(error);
  return root;
}
