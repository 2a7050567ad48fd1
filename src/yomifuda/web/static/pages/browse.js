import { get } from "../api.js";
import { button, fill, form, h, segments } from "../dom.js";
import { downloadButton } from "../downloads.js";
import { editTag, renameTopic } from "../editing.js";
import { conditions, facets } from "../facets.js";
import { hitItem } from "../hits.js";
import { documents, number, t } from "../language.js";
import { current, link } from "../routes.js";
import { asReader, visitor } from "../visitor.js";

const PAGE = 20, MOST_SKIPPED = 10_000, PAUSE_MILLISECONDS = 200;

const selection = (params) => ({
  ...Object.fromEntries(["q", "match", "about", "topic", "theme", "tone", "said"].map((name) => [name, params.get(name)])),
  tag: params.getAll("tag"), where: params.getAll("where"),
});

function searchOptions(state) {
  const choice = (match) => [t(`web.match_${match ?? "any"}`), link("browse", { ...state, match }), (state.match === "all") === (match === "all")];
  return [segments(t("web.match"), [choice(null), choice("all")]), h("span.note", t("web.search_syntax"))];
}

const relatedWords = ({ related }, state) =>
  related.length > 0 && h("p.chips.related", h("span.note", t("web.related_words")), related.map(({ label, documents: count }) =>
    h("a.chip", { href: link("browse", { ...state, q: label, match: "all" }) }, label, h("span.count", number(count)))));

function hitList({ hits, previews }, { theme, tone, said }) {
  if (!hits.length) return h("p.empty", t("web.no_matches"));
  return h("ol.hits", hits.map((hit, place) => hitItem({ ...hit, ...previews[place], filter: { theme, tone, said } })));
}

/** Either way on keeps the query. */
const failure = (error, state, retry) => [
  h("p.problem", { role: "alert" }, error.message),
  h("div.row", button("plain", t("web.try_again"), retry), h("a.button", { href: link("browse", { q: state.q }) }, t("web.start_again"))),
];

function ownersTools(page, state) {
  const save = (format, label) => downloadButton("small", label, "export", () => ({ ...state, ...asReader(), format }), `.${format}`,
    { "aria-label": t("web.download_as", { format: label }) });
  const tag = state.tag.at(-1) ?? state.about;
  return h("div.row.tight",
    tag && button("quiet", t("web.edit_tag", { tag }), () => editTag(tag, page.tags.map(({ label }) => label))),
    state.topic && page.topics[0] && button("quiet", t("web.rename_this_topic"), () => renameTopic(page.topics[0])),
    save("xlsx", "Excel"), save("csv", "CSV"));
}

function pager(total, state, skip) {
  const step = (to, label) => h("a.button", { href: link("browse", { ...state, skip: to || null }) }, label);
  return total > PAGE && h("nav.pager", { "aria-label": t("web.pages") },
    skip > 0 && step(Math.max(skip - PAGE, 0), t("web.previous")),
    h("span.note", `${number(Math.min(skip + 1, total))}–${number(Math.min(skip + PAGE, total))} / ${number(total)}`),
    skip + PAGE < total && skip + PAGE <= MOST_SKIPPED && step(skip + PAGE, t("web.next")));
}

export default async function browse(params, view) {
  const input = h("input", {
    type: "search", maxlength: 1000, value: params.get("q"), enterkeyhint: "search", "data-key": "query",
    "aria-label": t("web.search"), placeholder: t("web.search_hint"),
  });
  const [side, total, tools, results] = [h("div", { "data-key": "facets" }), h("p.total", { role: "status" }), h("div"), h("div.results")];
  const options = h("div.row.options");
  let latest = 0, lastSkip, timer;

  async function load(given) {
    const [turn, state, skip] = [++latest, selection(given), Number(given.get("skip")) || 0];
    results.setAttribute("aria-busy", "true");
    const page = await get("search", { ...state, skip, limit: PAGE, ...asReader() }).catch((error) => error);
    if (turn !== latest) return;
    results.removeAttribute("aria-busy");
    fill(options, searchOptions(state));
    if (page instanceof Error) {
      for (const part of [side, total, tools]) fill(part);
      return fill(results, failure(page, state, () => load(given)));
    }
    fill(side, facets(page, state));
    fill(total, h("b", documents(page.total)), visitor.exists && h("span.note", t("web.fitted_to", { name: visitor.name })));
    fill(tools, visitor.isOwner && page.total > 0 && ownersTools(page, state));
    fill(results, h("div.chips", conditions(page, state)), relatedWords(page, state), hitList(page, state), pager(page.total, state, skip));
    if (skip !== (lastSkip ?? skip)) scrollTo(0, 0);
    lastSkip = skip;
  }

  // A run of typing makes one entry in the history, which Enter closes.
  function search(isFinal) {
    clearTimeout(timer);
    if (current().page !== "browse") return;
    const state = selection(current().params);
    const isNew = (state.q ?? "") !== input.value;
    const address = isNew ? link("browse", { ...state, q: input.value }) : location.hash;
    history[isNew && !history.state?.isTyping ? "pushState" : "replaceState"]({ isTyping: isNew && !isFinal }, "", address);
    if (isNew || isFinal) load(current().params);
  }
  const typed = (event) => {
    clearTimeout(timer);
    if (!event.isComposing) timer = setTimeout(search, PAUSE_MILLISECONDS, false);
  };
  input.addEventListener("input", typed);
  input.addEventListener("compositionend", typed);
  view.signal.addEventListener("abort", () => clearTimeout(timer));
  view.update = (given) => {
    clearTimeout(timer);
    history.replaceState({}, "");
    input.value = given.get("q") ?? "";
    return load(given);
  };

  await load(params);
  const wide = matchMedia("(min-width: 761px)");
  const filters = h("details.filters", { open: wide.matches, "data-key": "filters" }, h("summary", t("web.narrow_down")), side);
  wide.addEventListener("change", () => (filters.open = wide.matches), { signal: view.signal });
  const skip = button("skip", t("web.skip_to_results"), () => results.querySelector(".open")?.focus());
  return [
    h("h1.hidden", t("web.search")),
    form("form.search", () => search(true), input, h("button.primary", t("web.search"))),
    options,
    // The downloads come before the many filters, which the keyboard can also skip.
    h("div.browse", h("div.row.ends.toolbar", total, tools, skip), filters, results),
  ];
}
