// What every page shows of a theme. Each figure is a link to the documents that it counts.

import { h } from "./dom.js";
import { languageOf, number, t } from "./language.js";
import { link } from "./routes.js";

export const TONES = ["positive", "mixed", "neutral", "negative"];
export const MEASURES = { complaints: "negative", praise: "positive", documents: null }; // with each one's tone filter

export const toneName = (tone) => t(`web.tone_${tone}`);
/** As a filter with no theme, praise or complaint means that the document has nothing of the other. */
export const toneFilterName = (tone, theme) => (!theme && ["positive", "negative"].includes(tone) ? t(`web.only_${tone}`) : toneName(tone));
export const measureName = (measure) => t(`web.measure_${measure}`);
export const counted = (theme, measure, filter = {}) => link("browse", { theme: theme.name, tone: MEASURES[measure], ...filter });

export const themeFigure = (theme, measure) =>
  h(`a.tallied.${MEASURES[measure] ?? "neutral"}`, { href: counted(theme, measure) }, measureName(measure), h("b", number(theme[measure])));

/** The commonest phrases and the quotes of one tone. */
export function voices(theme, tone) {
  const saying = ({ phrase, documents }) =>
    h("a.chip", { href: link("browse", { theme: theme.name, said: phrase }) }, phrase, h("span.count", number(documents)));
  const quote = ({ id, text }) =>
    h("li", h("a", { href: link("document", { id, theme: theme.name, tone }), lang: languageOf(text) }, text));
  const ofTone = (items) => items.filter((item) => item.tone === tone);
  return [h("div.chips", ofTone(theme.said).map(saying)), h(`ul.quotes.${tone}`, ofTone(theme.quotes).map(quote))];
}

/** Complaints beside praise, or plain quotes for a theme that nobody judges. */
export function bothSides(theme) {
  if (!theme.praise && !theme.complaints) return voices(theme, "neutral");
  return h("div.sides", ["complaints", "praise"].map((measure) =>
    h("div", theme[measure] > 0 && [themeFigure(theme, measure), voices(theme, MEASURES[measure])])));
}
