// Adding a file: what would become of its rows, and the choices that settle those in doubt.

import { get, post } from "../api.js";
import { action, button, field, fill, form, h, heading } from "../dom.js";
import { finish, watchJob } from "../jobs.js";
import { documents, t } from "../language.js";
import { choiceOf, dropZone, firstRows, readingPanel } from "../uploads.js";

const KINDS = {
  new: t("web.rows_new"), known: t("web.rows_known"), replacing: t("web.rows_replacing"),
  clashing: t("web.rows_clashing"), doubtful: t("web.rows_doubtful"),
};
const QUESTIONS = [
  { kind: "clashing", name: "on_clash", text: t("web.clash_question"), answers: { "keep-both": t("web.clash_keep_both"), replace: t("web.clash_replace") } },
  { kind: "doubtful", name: "on_repeat", text: t("web.repeat_question"), answers: { skip: t("web.repeat_skip"), add: t("web.repeat_add") } },
];

function rowsOfKind(kind, { rows, examples }) {
  const example = ({ id, text, stored_id: storedId, stored_text: stored }) =>
    h("li", id && h("span.note", `${id} `), text, kind !== "known" && storedId && h("p.note", t("web.stored_text", { text: stored })));
  return h("div.panel.rows", { "data-kind": kind }, h("div.row.ends", h("h2", KINDS[kind]), h("b", documents(rows))), h("ul.lines", examples.map(example)));
}

/** `add` is given the choices. A question stays once it has been asked, so that its answer can be changed. */
async function outcomeForm(request, add) {
  const [choices, asked] = [{}, new Set()];
  const [outcome, questions, submit] = [h("div.stack"), h("div.stack"), h("button.primary")];
  let latest = 0;

  function ask({ name, text, answers }) {
    const answer = ([value, label]) => h("label.tick", h("input", { type: "radio", name, value }), label);
    asked.add(name);
    questions.append(h("fieldset.warning", h("legend", text), Object.entries(answers).map(answer)));
  }

  async function update() {
    const turn = ++latest;
    submit.disabled = true;
    const plan = await get("preview/add", { ...request, ...choices });
    if (turn !== latest) return;
    fill(outcome,
      Object.keys(KINDS).map((kind) => (plan[kind].rows > 0 || kind === "new") && rowsOfKind(kind, plan[kind])),
      plan.missing_columns.length > 0 && h("p.note", t("web.columns_missing", { columns: plan.missing_columns })),
      plan.new_columns.length > 0 && h("p.note", t("web.columns_new", { columns: plan.new_columns })));
    QUESTIONS.filter(({ kind, name }) => plan[kind].rows && !asked.has(name)).forEach(ask);
    const count = plan.new.rows + plan.replacing.rows;
    fill(submit, plan.obstacle ? t("web.choose_first") : count ? t("web.add_rows", { count }) : t("web.nothing_to_add"));
    submit.disabled = Boolean(plan.obstacle) || !count;
  }

  questions.addEventListener("change", (event) => {
    choices[event.target.name] = event.target.value;
    action(update)(event);
  });
  await update();
  return form("form.stack", () => add(choices), outcome, questions, h("div.row.ends", h("span.note", t("web.add_note")), submit));
}

export default function add(params, view) {
  const root = h("div.setup");
  const picker = dropZone(view.signal, confirm);
  const choose = () => fill(root, heading(t("web.add_title"), t("web.add_lead")), picker.node);

  async function confirm(sent) {
    const textColumn = choiceOf("text_column", [["", t("web.automatic")]]);
    async function draw(reading) {
      const preview = await get("preview", { upload: sent.key, ...reading });
      const chosen = preview.columns.includes(reading.text_column) ? reading.text_column : "";
      fill(textColumn, textColumn.options[0], preview.columns.map((value) => h("option", { value }, value)));
      textColumn.value = chosen;
      const request = { upload: sent.key, ...reading, text_column: chosen };
      const start = async (choices) => {
        await post("add", null, { ...request, ...choices });
        finish(await watchJob(root, t("web.adding_rows"), view.signal, preview.remarks));
      };
      return h("div.stack", firstRows(sent, preview),
        chosen && !preview.prose_columns.includes(chosen) && h("p.warning", t("web.not_prose", { columns: [chosen] })),
        await outcomeForm(request, start).catch((error) => h("p.problem", { role: "alert" }, error.message)));
    }
    const back = () => {
      sent.drop();
      choose();
    };
    fill(root, heading(t("web.add_title"), t("web.add_preview_lead")),
      await readingPanel(sent, draw, !sent.is_folder && field(t("web.text_column"), textColumn)),
      h("div.row", button("plain", t("web.another_file"), back)));
  }

  choose();
  return root;
}
