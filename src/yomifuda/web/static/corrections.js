// One document's themes, tone and tags, with the owner's controls to correct them.

import { button, dialog, field, form, h, section } from "./dom.js";
import { correct, editTag, nameInput } from "./editing.js";
import { t } from "./language.js";
import { link } from "./routes.js";
import { toneName, TONES } from "./themes.js";
import { visitor } from "./visitor.js";

const change = (id, body) =>
  correct("document/edit", { id, ...body }, ({ documents }) => t(documents ? "web.document_corrected" : "web.document_unchanged"));
const scope = () => h("p.note", t("web.this_document_only"));
const toneSelect = (now) => h("select", TONES.map((tone) => h("option", { value: tone, selected: tone === now }, toneName(tone))));

function toneOf({ praise, complaints }, theme) {
  if (praise.includes(theme)) return complaints.includes(theme) ? "mixed" : "positive";
  return complaints.includes(theme) ? "negative" : "neutral";
}

/** Without `theme`, it corrects the whole document's tone. */
function toneDialog(id, now, theme = null) {
  const select = toneSelect(now);
  dialog(theme ?? t("web.overall_tone"),
    form("form.stack", () => change(id, { tone: select.value, add_themes: theme ? [theme] : [] }), field(t("web.tone"), select),
      h("div.row", h("button.primary", t("web.save")), theme && button("danger", t("web.drop_from_document"), () => change(id, { drop_themes: [theme] }))),
      scope()));
}

function addThemeDialog(id, names) {
  const [theme, tone] = [h("select", names.map((value) => h("option", { value }, value))), toneSelect("neutral")];
  dialog(t("web.add_theme"),
    form("form.stack", () => change(id, { add_themes: [theme.value], tone: tone.value }),
      field(t("web.theme"), theme), field(t("web.tone"), tone), h("button.primary", t("web.add")), scope()));
}

/** `names` are those of all the collection's themes. */
export function themeSection({ id, themes }, names) {
  const line = (label, tone, theme = null) =>
    h("li.row.ends.unbroken", h("span.row", label, h(`span.tallied.${tone}`, toneName(tone))),
      visitor.isOwner && button("quiet", t("web.correct"), () => toneDialog(id, tone, theme),
        { "data-key": `tone ${theme}`, "aria-label": t("web.correct_this", { name: theme ?? t("web.overall_tone") }) }));
  const lacking = names.filter((name) => !themes.themes.includes(name));
  return section(t("web.themes_and_tone"), lacking.length > 0 && button("quiet", t("web.add_theme"), () => addThemeDialog(id, lacking), { "data-key": "add theme" }),
    h("ul.lines.coded", line(h("span", t("web.overall_tone")), themes.tone),
      themes.themes.map((theme) => line(h("a", { href: link("browse", { theme }) }, theme), toneOf(themes, theme), theme))));
}

/** The plain choice changes this document alone. The whole collection is one step further. */
export function correctTagButton(id, tag, others) {
  const open = () => {
    const throughout = async () => {
      await editTag(tag, others);
      box.close();
    };
    const box = dialog(tag,
      h("div.stack", button("primary", t("web.drop_from_document"), () => change(id, { drop: [tag] })), scope(),
        button("plain", t("web.edit_throughout"), throughout)));
  };
  return button("quiet", t("web.correct"), open, { "data-key": `tag ${tag}`, "aria-label": t("web.correct_tag", { tag }) });
}

export function addTagButton(id) {
  const open = () => {
    const input = nameInput();
    dialog(t("web.add_tag"),
      form("form.stack", () => change(id, { add: [input.value] }), field(t("web.tags"), input), h("button.primary", t("web.add")), scope()));
  };
  return button("quiet", t("web.add_tag"), open, { "data-key": "add tag" });
}

export const resetButton = (id) => button("quiet", t("web.reset_document"), () => change(id, { reset: true }), { "data-key": "reset" });
