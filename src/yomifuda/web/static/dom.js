import { t } from "./language.js";

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

/** `h("a.chip", {href}, "text")`. Strings become text nodes, so nothing is ever parsed as HTML. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const node = document.createElement(tag);
  if (classes.length) node.className = classes.join(" ");
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name === "vars") for (const pair of Object.entries(value)) node.style.setProperty(`--${pair[0]}`, pair[1]);
    else if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value != null && value !== false) node.setAttribute(name, value === true ? "" : value);
  }
  node.append(...present(children));
  return node;
}

const withKey = (node, key, more = "") => node.querySelector(`[data-key="${CSS.escape(key)}"]${more}`);

/** Replaces the children. Focus passes to the new element with the same `data-key`, and so does being open. */
export function fill(node, ...children) {
  const focused = node.contains(document.activeElement) ? document.activeElement : null;
  const opened = [...node.querySelectorAll("details[data-key][open]")];
  node.replaceChildren(...present(children));
  for (const { dataset } of opened) withKey(node, dataset.key)?.setAttribute("open", "");
  if (!focused || focused === document.activeElement) return;
  const heir = focused.dataset.key && withKey(node, focused.dataset.key, ":not(:disabled)");
  if (!heir) node.tabIndex = -1;
  (heir || node).focus({ preventScroll: true });
}

let toastTimer;

/** With a control, it stays longer. */
export function toast(message, control = null) {
  const node = document.getElementById("toast");
  fill(node, h("span", message), control);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => node.replaceChildren(), control ? 12_000 : 5000);
}

const problemSlot = () => h("p.problem", { role: "alert" });

/** Where a failure of this control shows: in its form, or else in its dialog. */
const problemNear = (control) => control?.closest?.("form, dialog")?.querySelector(":scope > .problem");

/** An event handler that does not overlap with itself. Its failure shows near its control, or else as a toast. */
export function action(work, report = null) {
  let busy = false;
  return async (...given) => {
    if (busy) return;
    busy = true;
    const problem = problemNear(given[0]?.target);
    problem?.replaceChildren();
    try {
      await work(...given);
    } catch (error) {
      if (report || !problem?.isConnected) return (report ?? toast)(error.message);
      fill(problem, error.message);
      problem.scrollIntoView({ block: "nearest" });
    } finally {
      busy = false;
    }
  };
}

export const button = (kind, label, work, attributes = {}) =>
  h(`button.${kind}`, { type: "button", onclick: action(work), ...attributes }, label);

/** Safari ends the composition before it sends the key, which then has only its code to show for it. */
export const isComposing = (event) => event.isComposing || event.keyCode === 229;

/** A form that shows its own failure, and that the Enter of a kanji conversion does not submit. */
export function form(selector, work, ...children) {
  const submit = action(work);
  let converting = false;
  const onkeydown = (event) => {
    converting = isComposing(event);
    if (converting) setTimeout(() => (converting = false));
  };
  const onsubmit = (event) => {
    event.preventDefault();
    if (!converting) submit(event);
  };
  return h(selector, { onkeydown, onsubmit }, children, problemSlot());
}

/** It shows the failures of its own buttons. With nothing to fill in, it opens at its title, so no key presses a button. */
export function dialog(title, ...children) {
  const close = button("close", "×", () => node.close(), { "aria-label": t("web.close") });
  const head = h("h2", { tabindex: -1 }, title);
  const node = h("dialog", { "aria-label": title, onclose: () => node.remove() }, head, children, problemSlot(), close);
  (node.querySelector("[autofocus], input, select, textarea") ?? head).autofocus = true;
  document.body.append(node);
  node.showModal();
  return node;
}

export const field = (label, control) => h("label.field", h("span", label), control);
export const heading = (title, lead, ...extras) =>
  h("header.heading", h("div", h("h1", title), lead && h("p.lead", lead)), extras);
export const section = (title, note, ...children) =>
  h("section", h("header", h("h2", title), note && h("p.note", note)), children);
export const notice = (title, text, ...children) => h("div.notice", h("h1", title), h("p.lead", text), children);
export const bar = (share, kind = "own") => h(`span.bar.${kind}`, { vars: { share }, "aria-hidden": "true" });

/** Links of which one is chosen. Each of `choices` is `[label, href, isChosen]`. */
export const segments = (name, choices) =>
  h("nav.segments", { "aria-label": name }, choices.map(([label, href, isChosen]) =>
    h("a", { href, "data-key": `${name} ${label}`, "aria-current": isChosen && "true" }, label)));

export const table = (names, rows) =>
  h("div.scroll", { tabindex: 0 }, h("table",
    h("thead", h("tr", names.map((name) => h("th", { scope: "col" }, name)))),
    h("tbody", rows.map((row) => h("tr", row.map((cell) => h("td", cell)))))));

/**
 * The characters from `from` to `to`, with each span passed through `wrap`. Of spans that overlap, the first wins.
 * The API counts code points, so `characters` is `[...text]`.
 */
export function spanned(characters, spans, wrap, between, from = 0, to = characters.length) {
  const plain = between ?? ((start, end) => characters.slice(start, end).join(""));
  const parts = [];
  let at = from;
  for (const span of spans.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    const [start, end] = [Math.max(span.start, from), Math.min(span.end, to)];
    if (start < at || start >= end) continue;
    parts.push(plain(at, start), wrap(span, plain(start, end)));
    at = end;
  }
  return [...parts, plain(at, to)];
}
