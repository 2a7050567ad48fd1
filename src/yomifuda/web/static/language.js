// The page's wording comes from the server's catalogue. Templates are those of yomifuda.messages.

const preferred = navigator.languages.find((tag) => /^(ja|en)\b/i.test(tag)) ?? "en";
export const language = preferred.slice(0, 2).toLowerCase();

const catalogue = await (await fetch("messages.json")).json();
const [SEPARATOR, OPENING, CLOSING] = language === "ja" ? ["、", "「", "」"] : [", ", '"', '"'];

export const number = (value) => value.toLocaleString(language);
export const listed = (items) => items.join(SEPARATOR);

/** Halves round up. 0% means none, and 100% all. */
export function percent(share) {
  const rounded = Math.floor(share * 100 + 0.5);
  return rounded === 0 && share > 0 ? "<1%" : rounded === 100 && share < 1 ? ">99%" : `${rounded}%`;
}

function formatted(value, format = "") {
  if (Array.isArray(value)) return listed(value.map((item) => formatted(item, format)));
  if (format === "share") return percent(value);
  if (format === "quoted") return OPENING + value + CLOSING;
  if (format.includes("|")) return `${number(value)} ${format.split("|")[value === 1 ? 0 : 1]}`;
  return format === "," ? number(value) : value;
}

/** The template's text and parameters in turn. Splitting leaves the fields at the odd places. */
export const filled = (template, parameters) =>
  template.split(/(\{\{|\}\}|\{[^{}]+\})/).map((part, place) => {
    if (place % 2 === 0) return part;
    if (part === "{{" || part === "}}") return part[0];
    const [name, format] = part.slice(1, -1).split(":");
    return formatted(parameters[name], format);
  });

/** A message as children for an element, so that a parameter may be a link. */
export const withNodes = (code, parameters) => filled(catalogue[code.slice("web.".length)][language], parameters);
export const t = (code, parameters) => withNodes(code, parameters).join("");
export const documents = (count) => t("web.document_count", { count });

/** For matching names whatever their case and width. */
export const folded = (text) => text.normalize("NFKC").toLowerCase();

/** Users' text need not be in the browser's language, and kanji take their shapes from `lang`. */
export const languageOf = (text) => (/[\u3040-\u30ff\u4e00-\u9fff]/.test(text) ? "ja" : "en");
