import { get } from "./api.js";
import { button, fill, h, notice } from "./dom.js";
import { language, t } from "./language.js";
import add from "./pages/add.js";
import answers from "./pages/answers.js";
import browse from "./pages/browse.js";
import codebook from "./pages/codebook.js";
import compare from "./pages/compare.js";
import data from "./pages/data.js";
import documentPage from "./pages/document.js";
import explain from "./pages/explain.js";
import findings from "./pages/findings.js";
import glossary from "./pages/glossary.js";
import overview from "./pages/overview.js";
import profile from "./pages/profile.js";
import quiz from "./pages/quiz.js";
import setup from "./pages/setup.js";
import tags from "./pages/tags.js";
import team from "./pages/team.js";
import { notePlace, restorePlace } from "./places.js";
import { current, link, refresh } from "./routes.js";
import { addressOf, hasOwnersToken } from "./tokens.js";
import { identify, isSomeoneElse, visitor } from "./visitor.js";

const PAGES = new Map([
  ["", { draw: home }],
  ["themes", { draw: findings, label: t("web.findings") }],
  ["codebook", { draw: codebook, under: "themes", isOwners: true }],
  ["overview", { draw: overview, label: t("web.overview") }],
  ["compare", { draw: compare, label: t("web.compare") }],
  ["browse", { draw: browse, label: t("web.search") }],
  ["document", { draw: documentPage, under: "browse" }],
  ["quiz", { draw: quiz, label: t("web.quiz") }],
  ["profile", { draw: profile, under: "quiz" }],
  ["answers", { draw: answers, under: "quiz" }],
  ["explain", { draw: explain, label: t("web.explain") }],
  ["tags", { draw: tags, under: "overview", isOwners: true }],
  ["glossary", { draw: glossary, under: "team", isOwners: true }],
  ["team", { draw: team, label: t("web.team"), isOwners: true }],
  ["data", { draw: data, label: t("web.data"), isOwners: true }],
  ["add", { draw: add, under: "data", isOwners: true }],
  ["again", { draw: setup, under: "data", isOwners: true }],
]);

const main = document.getElementById("main");
let shown = null;
let wanted = null;

const isReady = () => visitor.status?.state === "ready";
const isAllowed = (page) => page && (visitor.isOwner || !page.isOwners);

/** Reviews and answers open on their themes, and long documents on their topics. */
async function home(params, view) {
  view.tab = (await get("overview")).holds_opinions ? "themes" : "overview";
  return PAGES.get(view.tab).draw(params, view);
}

function drawMasthead(active) {
  const tab = ([name, { label }]) =>
    h("a", { href: link(name), "data-key": name, "aria-current": name === active && "page" }, label);
  fill(document.getElementById("masthead"),
    button("skip", t("web.skip_to_content"), () => main.focus()),
    h("a.brand", { href: link("") }, h("img", { src: "icon.svg", alt: "" }), "yomifuda"),
    isReady() && h("nav", [...PAGES].filter(([, page]) => page.label && isAllowed(page)).map(tab)),
    isReady() && visitor.name && h("a.who", { href: link("profile") }, visitor.name),
    isReady() && !visitor.isOwner && hasOwnersToken() && h("a.as-owner", { href: addressOf(null, link("team")) }, t("web.back_to_owner")));
}

const homeLink = () => h("a.button", { href: link("") }, t("web.to_the_overview"));
const missing = () =>
  notice(t("web.no_such_page"), t("web.no_such_page_lead"), homeLink());
const refused = () =>
  notice(t("web.link_refused"),
    t("web.link_refused_lead"));
const failed = (error) =>
  notice(t("web.page_failed"), error.message,
    h("div.row", button("primary", t("web.try_again"), refresh), homeLink()));

/**
 * A page is `async (params, view) => nodes`. `view.signal` aborts when the page is left. A page that sets
 * `view.update` is given later parameters through it, and is not drawn again.
 */
async function show(isRefresh) {
  if (isSomeoneElse()) visitor.status = null;
  const { page: name, params } = current();
  for (const open of document.querySelectorAll("dialog")) open.close();
  if (!isRefresh && isReady() && shown === wanted && shown?.name === name && shown.update) return shown.update(params);

  wanted?.leave.abort();
  const leave = new AbortController();
  const view = (wanted = { name, leave, signal: leave.signal, hash: location.hash });
  const page = PAGES.get(name);
  main.setAttribute("aria-busy", "true");
  let content;
  try {
    if (!isReady()) await identify();
    content = await (isReady() ? (isAllowed(page) ? page.draw : missing) : setup)(params, view);
  } catch (error) {
    view.update = null;
    content = error.status === 401 ? refused() : failed(error);
  }
  if (view.signal.aborted) return;

  view.tab ??= name;
  const staysPut = shown?.tab === view.tab && (name !== "document" || shown.hash === view.hash);
  drawMasthead(page?.under ?? view.tab);
  fill(main, content);
  main.removeAttribute("aria-busy");
  document.title = [main.querySelector("h1")?.textContent, "yomifuda"].filter(Boolean).join(" · ");
  if (shown && !staysPut) restorePlace(location.hash, main);
  history.replaceState(history.state ?? {}, "");
  shown = view;
  view.mounted?.();
}

document.documentElement.lang = language;
history.scrollRestoration = "manual";
addEventListener("hashchange", (event) => {
  notePlace(new URL(event.oldURL).hash, main);
  show(false);
});
addEventListener("popstate", () => isSomeoneElse() && show(true));
addEventListener("refresh", () => show(true));
addEventListener("refused", () => {
  if (visitor.status === null) return;
  visitor.status = null;
  show(true);
});
show(false);
