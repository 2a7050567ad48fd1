import { get } from "../api.js";
import { action, button, field, fill, form, h, isComposing, notice } from "../dom.js";
import { languageOf, t } from "../language.js";
import { go, link, refresh } from "../routes.js";
import { answer, chooseName, ROUND, visitor } from "../visitor.js";

const SWIPE_PIXELS = 70, LONGEST_UPRIGHT = 12;
const DOUBLE_TAP_MS = 450;

function askName() {
  const input = h("input", { required: true, maxlength: 200, pattern: ".*\\S.*", autocomplete: "nickname" });
  const start = async () => {
    await chooseName(input.value.trim(), true);
    refresh();
  };
  return notice(t("web.quiz_title"),
    t("web.quiz_lead", { cards: ROUND }),
    form("form.row", start, field(t("web.your_name"), input), h("button.primary", t("web.start"))));
}

function swipeable(card, decide) {
  let from = null;
  const shift = (pixels) => card.style.setProperty("--shift", pixels);
  card.onpointerdown = (event) => {
    from = event.clientX;
    card.setPointerCapture(event.pointerId);
  };
  card.onpointermove = (event) => from !== null && shift(event.clientX - from);
  card.onpointerup = card.onpointercancel = (event) => {
    const moved = event.type === "pointerup" && from !== null ? event.clientX - from : 0;
    from = null;
    shift(0);
    if (Math.abs(moved) > SWIPE_PIXELS) decide(moved > 0);
  };
  return card;
}

export default async function quiz(params, view) {
  if (visitor.name === null) return askName();
  let state = await get("quiz", { reader: visitor.name });
  // A first round counts the answers of earlier visits; any later one starts now.
  const earlier = state.answers.length < ROUND ? 0 : state.answers.length;
  const round = () => state.answers.slice(earlier);
  const [progress, deck, controls] = [h("div.tally"), h("div.deck", { "aria-live": "polite" }), h("div.stack")];

  // `known` is null to take the last answer back.
  const decide = action(async (known) => {
    const term = known === null ? round().at(-1)?.term : state.question;
    if (!term) return;
    state = await answer(term, known);
    if (known === null) state.question = term;
    if (view.signal.aborted) return;
    if (known !== null && (state.question === null || round().length >= ROUND)) go("profile");
    else draw(known !== null);
  });

  /** The second half of a double tap must not answer a card that nobody has read. */
  function pause(buttons) {
    for (const each of buttons) each.setAttribute("aria-disabled", "true");
    setTimeout(() => buttons.forEach((each) => each.removeAttribute("aria-disabled")), DOUBLE_TAP_MS);
  }

  function draw(isNewCard) {
    const { question, answers } = state, given = round();
    const length = [...(question ?? "")].length;
    const isUpright = length <= LONGEST_UPRIGHT && !/[ -~]/.test(question);
    const choice = (kind, label, known, disabled) => {
      const onclick = (event) => event.currentTarget.hasAttribute("aria-disabled") || decide(known);
      return h(`button.${kind}`, { type: "button", onclick, "data-key": kind, disabled }, label);
    };
    const key = (name) => h("kbd", { "aria-hidden": "true" }, name);
    fill(progress,
      h("span.pips", { "aria-hidden": "true" }, Array.from({ length: ROUND }, (_, place) => h(given[place] ? (given[place].known ? "i.yes" : "i.no") : "i"))),
      h("span.note", `${given.length} / ${ROUND}`));
    fill(deck, question === null ? h("p.empty", t("web.no_question"))
      : swipeable(h(isUpright ? "div.card.upright" : "div.card", { lang: languageOf(question), vars: { length } }, h("span", question)), decide));
    fill(controls,
      question !== null && h("div.answers", choice("plain", [key("←"), t("web.answer_unknown")], false), choice("primary", [t("web.answer_known"), key("→")], true)),
      h("div.row.ends", choice("quiet", [t("web.undo"), key("U")], null, !given.length),
        answers.length > 0 && h("a", { href: link("profile") }, t("web.see_my_profile"))));
    if (isNewCard) pause(controls.querySelectorAll(".answers button"));
  }

  const KEYS = { arrowleft: false, n: false, arrowright: true, y: true, u: null, backspace: null };
  addEventListener("keydown", (event) => {
    const known = KEYS[event.key.toLowerCase()];
    if (known === undefined || event.repeat || event.altKey || event.ctrlKey || event.metaKey || isComposing(event)) return;
    event.preventDefault();
    decide(known);
  }, { signal: view.signal });

  draw(false);
  return h("div.quiz", h("h1", t("web.question")),
    earlier === 0 && h("p.note", t("web.quiz_lead", { cards: ROUND })),
    progress, deck, controls,
    visitor.isOwner && h("p.note", t("web.answering_as", { name: visitor.name }), " ",
      button("quiet", t("web.change"), () => chooseName(null).then(refresh))));
}
