// Sending a table, a folder of notes or a glossary, and choosing how it is read.

import { get, post, upload } from "./api.js";
import { action, button, field, fill, h, table } from "./dom.js";
import { t } from "./language.js";

const MOST_FILES = 20_000, MOST_MEGABYTES = 1024, AT_ONCE = 4;
const NOTE = /\.(md|markdown|txt|html?|docx|pdf)$/i;
// These tell templates from notes, and a note's own tags from those that yomifuda wrote.
const SETTINGS = /(^|\/)(\.yomifuda-tags\.json|\.obsidian\/(app|templates|daily-notes)\.json|(hugo|_?config)\.(toml|ya?ml)|logseq\/config\.edn)$/;
const PRIVATE = /(^|\/)(\.(?!obsidian(\/|$))[^/]*|node_modules)\//;
const ENCODINGS = { "utf-8": "UTF-8", cp932: "Shift_JIS (cp932)", "euc-jp": "EUC-JP", "iso-2022-jp": "ISO-2022-JP", "utf-16": "UTF-16", cp1252: "Windows-1252" };

/** Does `send(key)` under a new key. The server drops that upload if this fails, or once `signal` aborts. */
export async function sending(signal, send) {
  const key = crypto.getRandomValues(new Uint32Array(3)).join("-");
  const drop = () => post("upload/drop", null, { upload: key }).catch(() => {});
  signal.addEventListener("abort", drop);
  try {
    return { ...(await send(key)), key, drop };
  } catch (error) {
    drop();
    throw error;
  }
}

export async function sendFile(key, file) {
  if (file.size > MOST_MEGABYTES * 2 ** 20) throw new Error(t("web.too_large", { megabytes: MOST_MEGABYTES }));
  await upload(file, { upload: key, name: file.name });
}

/** `files` holds `[relative path, file]`. Only notes leave the browser. */
async function sendFolder(key, folder, files, show) {
  const visible = files.filter(([path]) => !PRIVATE.test(path));
  const wanted = visible.filter(([path]) => NOTE.test(path) || SETTINGS.test(path));
  if (!wanted.some(([path]) => NOTE.test(path))) throw new Error(t("web.no_notes_in", { folder }));
  if (wanted.length > MOST_FILES || wanted.reduce((sum, [, file]) => sum + file.size, 0) > MOST_MEGABYTES * 2 ** 20) {
    throw new Error(t("web.large_folder", { files: MOST_FILES, megabytes: MOST_MEGABYTES }));
  }
  for (let done = 0; done < wanted.length; done += AT_ONCE) {
    show(t("web.sending_files", { done, total: wanted.length }));
    const sent = wanted.slice(done, done + AT_ONCE).map(([name, file]) => upload(file, { upload: key, folder, name }));
    await Promise.allSettled(sent); // so that none arrives after a failure has dropped the folder
    await Promise.all(sent);
  }
  return { leftOut: visible.length - wanted.length };
}

/** The files in a dropped entry. A folder gives its own a batch at a time. */
async function filesIn(entry, path) {
  if (entry.isFile) return [[path, await new Promise((...ends) => entry.file(...ends))]];
  if (PRIVATE.test(`${path}/`)) return [];
  const reader = entry.createReader(), found = [];
  for (let batch; (batch = await new Promise((...ends) => reader.readEntries(...ends))).length;) {
    for (const child of batch) found.push(await filesIn(child, path ? `${path}/${child.name}` : child.name));
  }
  return found.flat();
}

function fileInput(take, attributes) {
  const onchange = action(({ target }) => {
    const files = [...target.files];
    target.value = ""; // or choosing the same file, once mended, would do nothing
    return files.length && take(files);
  });
  return h("input.hidden", { type: "file", onchange, ...attributes });
}

export function fileButton(kind, label, take, attributes = {}) {
  const input = fileInput(take, { hidden: true, ...attributes });
  return button(kind, label, ({ target }) => {
    target.after(input); // so that a failure shows in the button's form
    input.click();
  });
}

/**
 * The place to drop a table or a folder. `then` is given the upload's `key`, `drop` and choices.
 * Gives its `node`, and `receive(send)` for an upload from elsewhere.
 */
export function dropZone(signal, then) {
  const problem = h("p.problem", { role: "alert" });
  const progress = h("p.note", { role: "status" });
  const show = (text) => fill(progress, text);
  const receive = action(async (send) => {
    fill(problem);
    node.setAttribute("aria-busy", "true");
    try {
      await then(await sending(signal, async (key) => ({ ...(await send(key)), ...(await get("preview/choices", { upload: key })) })));
    } finally {
      show("");
      node.removeAttribute("aria-busy");
    }
  }, (message) => fill(problem, message));

  const takeFiles = (files) => receive((key) =>
    files.length > 1 ? sendFolder(key, t("web.chosen_files"), files.map((file) => [file.name, file]), show) : sendFile(key, files[0]));
  const takeFolder = (files) => {
    const [folder] = files[0].webkitRelativePath.split("/");
    receive((key) => sendFolder(key, folder, files.map((file) => [file.webkitRelativePath.slice(folder.length + 1), file]), show));
  };
  function takeDrop({ items, files }) {
    const entries = [...items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
    if (!entries.some((entry) => entry.isDirectory)) return files.length && takeFiles([...files]);
    const isOne = entries.length === 1;
    receive(async (key) => {
      const found = await Promise.all(entries.map((entry) => filesIn(entry, isOne ? "" : entry.name)))
        .catch(() => Promise.reject(new Error(t("web.folder_unreadable"))));
      return sendFolder(key, isOne ? entries[0].name : t("web.chosen_files"), found.flat(), show);
    });
  }

  const node = h("div.picker",
    h("label.drop", fileInput(takeFiles, { multiple: true }),
      h("span.fan", { "aria-hidden": "true", lang: "ja" }, [..."よみ札"].map((letter) => h("span", letter))),
      h("strong", t("web.drop_file")),
      h("span.note", "Excel · CSV · JSON · JSONL · Parquet")),
    problem, progress,
    fileButton("plain", t("web.choose_folder"), takeFolder, { webkitdirectory: true }),
    h("p.note", t("web.folder_limits", { files: MOST_FILES, megabytes: MOST_MEGABYTES })));

  // The whole window takes the drop, as a near miss would otherwise open the file in place of the app.
  for (const kind of ["dragover", "dragleave", "drop"]) {
    addEventListener(kind, (event) => {
      event.preventDefault();
      node.classList.toggle("dragging", kind === "dragover");
      if (kind === "drop" && node.isConnected) takeDrop(event.dataTransfer);
    }, { signal });
  }
  return { node, receive };
}

export const choiceOf = (name, pairs, chosen = "") =>
  h("select", { name, "data-key": name }, pairs.map(([value, label]) => h("option", { value, selected: value === chosen }, label)));

/**
 * The upload's name, and its sheet, header row and encoding to choose. `draw(reading)` gives what follows from
 * them. It is shown below, and so is its failure, since another choice may mend that.
 */
export async function readingPanel(sent, draw, ...moreFields) {
  const automatic = ["", t("web.automatic")];
  const controls = h("form.row.read-as", { onsubmit: (event) => event.preventDefault(), onchange: () => read() },
    h("div.field", h("span", t(sent.is_folder ? "web.folder" : "web.file")), h("strong", sent.name)),
    sent.sheets.length > 1 && field(t("web.sheet"), choiceOf("sheet", [automatic, ...sent.sheets.map((name) => [name, name])])),
    sent.has_header_row && field(t("web.header_row"), h("input", { name: "header_row", type: "number", min: 0, placeholder: t("web.header_row_hint") })),
    sent.has_encoding && field(t("web.encoding"), choiceOf("encoding", [automatic, ...Object.entries(ENCODINGS)])),
    moreFields);
  const result = h("div");
  let latest = 0;
  async function read() {
    const turn = ++latest;
    const reading = Object.fromEntries([...new FormData(controls)].filter(([, value]) => value));
    Object.assign(result, { inert: true, ariaBusy: "true" });
    const content = await draw(reading).catch((error) => h("p.problem", { role: "alert" }, error.message));
    if (turn !== latest) return;
    Object.assign(result, { inert: false, ariaBusy: null });
    fill(result, content);
  }
  await read();
  return [controls, sent.leftOut > 0 && h("p.note", t("web.files_left_out", { count: sent.leftOut })), result];
}

const NOTE_COLUMNS = { id: t("web.file"), title: t("web.note_title"), text: t("web.note_text"), tags: t("web.tags") };

/** `heading(name, place)` draws a table's headings. A folder's are always the same. */
export const firstRows = (sent, preview, heading = (name) => name) => [
  table(preview.columns.map(sent.is_folder ? (name) => NOTE_COLUMNS[name] : heading),
    preview.rows.map((row) => row.map((cell) => h("span.clamp", cell)))),
  h("div.remarks", preview.remarks.map((remark) => h("p.note", remark))),
];
