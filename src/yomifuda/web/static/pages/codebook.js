import { get } from "../api.js";
import { button, dialog, field, fill, form, h, heading, section } from "../dom.js";
import { correct, nameInput, undoButton } from "../editing.js";
import { folded, languageOf, listed, number, t } from "../language.js";
import { link } from "../routes.js";
import { bothSides, themeFigure } from "../themes.js";

/** An edit whose message says how many documents it touched. With `next`, the page moves to that theme. */
const change = (path, body, message, next = null) =>
  correct(path, body, ({ documents }) => {
    if (next !== null) history.replaceState(history.state, "", link("codebook", { theme: next }));
    return t("web.changed_throughout", { message, count: documents });
  });

const wordsIn = (text) => text.split(/[,、，|]/).map((word) => word.trim()).filter(Boolean);
const addWords = (name, add) => change("themes/edit", { name, add }, t("web.words_added", { words: add }));
const makeTheme = (name, add) => change("themes/edit", { name, add }, t("web.theme_made", { name }), name);

/** The server would take a name that is in use for a wish to change that theme, or to merge. */
function freeName(input, others) {
  const name = input.value.trim();
  if (others.some((other) => folded(other) === folded(name))) throw new Error(t("web.theme_exists", { name }));
  return name;
}

function makeDialog(names) {
  const [name, words] = [nameInput(), h("input", { placeholder: t("web.words_hint") })];
  dialog(t("web.new_theme"),
    form("form.stack", () => makeTheme(freeName(name, names), wordsIn(words.value)),
      field(t("web.name"), name), field(t("web.theme_words"), words), h("p.note", t("web.new_theme_note")), h("button.primary", t("web.make_theme"))));
}

function renameDialog({ name }, others) {
  const input = nameInput({ value: name });
  const rename = (next) => change("themes/edit", { name, rename: next }, t("web.renamed"), next);
  dialog(t("web.rename_theme"),
    form("form.stack", () => rename(freeName(input, others)), field(t("web.name"), input), h("button.primary", t("web.save"))));
  input.select();
}

const scope = (theme) => h("p.scope", t("web.theme_edit_scope", { count: theme.documents }));

function mergeDialog(theme, others) {
  const { name } = theme, select = h("select", others.map((value) => h("option", { value }, value)));
  const merge = (into) => change("themes/edit", { name, rename: into }, t("web.theme_merged", { name, into }), into);
  dialog(t("web.merge_theme", { name }),
    form("form.stack", () => merge(select.value), scope(theme), field(t("web.merge_into_this_theme"), select), h("button.primary", t("web.merge"))));
}

function deleteDialog(theme) {
  const { name } = theme, remove = () => change("themes/delete", { name }, t("web.theme_deleted", { name }), "");
  dialog(t("web.delete_theme", { name }), h("div.stack", scope(theme), button("danger", t("web.delete_button"), remove)));
}

/** A word keeps its key when it is accepted, so the focus follows it. */
const wordButton = (sign, label, work, key) => button("sign", sign, work, { "aria-label": label, title: label, "data-key": key });

function wordChip({ name }, word) {
  const drop = () => change("themes/edit", { name, drop: [word] }, t("web.word_dropped", { word }));
  return h("li.chip.word", { lang: languageOf(word) }, h("a", { href: link("browse", { q: word, match: "all" }) }, word),
    wordButton("×", t("web.drop_word", { word }), drop, `word ${word}`));
}

function suggestedChip({ name }, word) {
  const reject = () => correct("themes/reject", { name, words: [word] }, () => t("web.word_rejected", { word }));
  return h("li.chip.word.suggested", { lang: languageOf(word) }, h("a", { href: link("browse", { q: word, match: "all" }) }, word),
    wordButton("＋", t("web.accept_word", { word }), () => addWords(name, [word]), `word ${word}`),
    wordButton("×", t("web.reject_word", { word }), reject));
}

const missedSubject = ([name, words]) =>
  h("li.row.ends.unbroken", h("span", h("b", name), h("span.note.words", listed(words.slice(0, 6)))),
    button("small", t("web.make_theme"), () => makeTheme(name, words), { "aria-label": t("web.make_theme_of", { name }) }));

function editor(theme, others, suggested) {
  const input = nameInput({ placeholder: t("web.words_hint"), "data-key": "new words" });
  return h("article.panel.stack.editor",
    h("header.row.ends", h("h2", theme.name),
      h("div.row.tight",
        button("small", t("web.rename"), () => renameDialog(theme, others), { "data-key": "rename" }),
        others.length > 0 && button("small", t("web.merge_into_another"), () => mergeDialog(theme, others), { "data-key": "merge" }),
        button("small.danger", t("web.delete"), () => deleteDialog(theme), { "data-key": "delete" }))),
    h("div.row.counts", ["documents", "complaints", "praise"].map((measure) => themeFigure(theme, measure))),
    h("h3", t("web.theme_words")), h("ul.chips", theme.words.map((word) => wordChip(theme, word))),
    h("h3", t("web.suggested_words")), suggested,
    form("form.row", () => addWords(theme.name, wordsIn(input.value)), field(t("web.words_to_add"), input), h("button.plain", t("web.add"))),
    h("h3", t("web.in_their_words")), bothSides(theme));
}

export default async function codebook(params, view) {
  const [{ themes: { themes } }, undo] = await Promise.all([get("themes"), undoButton()]);
  const names = themes.map(({ name }) => name);
  const theme = themes.find(({ name }) => name === params.get("theme")) ?? themes[0];
  // An edit may change which is the largest.
  if (theme && !params.has("theme")) history.replaceState(history.state, "", link("codebook", { theme: theme.name }));

  // Suggestions take longer than the counts, which do not wait for them.
  const waiting = () => h("li.note", t("web.looking_for_words"));
  const [suggested, missed] = [h("ul.chips.suggestions", waiting()), h("ul.lines", waiting())];
  const show = (list, items) => fill(list, items.length ? items : h("li.note", t("web.no_suggestions")));
  get("themes/suggestions").then((found) => {
    show(suggested, (new Map(Object.entries(found.words)).get(theme?.name) ?? []).map((word) => suggestedChip(theme, word)));
    show(missed, Object.entries(found.missed).map(missedSubject));
  }, (error) => [suggested, missed].forEach((list) => fill(list, h("li.problem", error.message))));

  const entry = ({ name, documents }) =>
    h("li", h("a", { href: link("codebook", { theme: name }), "data-key": `theme ${name}`, "aria-current": name === theme.name && "true" },
      h("span", name), h("span.count", number(documents))));
  const list = h("nav.facet", { "aria-label": t("web.themes") }, h("ul", themes.map(entry)));
  // On a phone, the list scrolls within its box.
  view.mounted = () => (list.scrollTop = (list.querySelector("[aria-current]")?.offsetTop ?? 0) - list.clientHeight / 2);
  return [
    heading(t("web.edit_themes"), t("web.codebook_lead"),
      h("div.row", undo, button("primary", t("web.new_theme"), () => makeDialog(names), { "data-key": "make" }))),
    h("div.codebook", list,
      h("div", theme && editor(theme, names.filter((name) => name !== theme.name), suggested),
        section(t("web.missed_subjects"), null, missed))),
  ];
}
