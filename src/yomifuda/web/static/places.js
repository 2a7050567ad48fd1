// Where the visitor was on a page that they left, so that Back returns there.

const places = new Map();

const keyed = (main, selector) => [...main.querySelectorAll(`${selector}[data-key]`)];
const identity = (node) => node.dataset.key ?? node.getAttribute("href");

export function notePlace(address, main) {
  const links = [...main.querySelectorAll("[data-key], a")], focused = document.activeElement;
  const twins = links.includes(focused) ? links.filter((node) => identity(node) === identity(focused)) : [];
  places.set(address, {
    top: scrollY,
    open: new Map(keyed(main, "details").map((node) => [node.dataset.key, node.open])),
    scrolled: new Map(keyed(main, "").filter((node) => node.scrollTop).map((node) => [node.dataset.key, node.scrollTop])),
    focus: twins.length ? [identity(focused), twins.indexOf(focused)] : [],
  });
}

/** Only an entry of the history that was visited before has a state. Any other starts at the top. */
export function restorePlace(address, main) {
  const place = history.state && places.get(address);
  main.focus({ preventScroll: true });
  if (!place) return scrollTo(0, 0);
  for (const node of keyed(main, "details")) node.open = place.open.get(node.dataset.key) ?? node.open;
  for (const node of keyed(main, "")) if (place.scrolled.has(node.dataset.key)) node.scrollTop = place.scrolled.get(node.dataset.key);
  const [wanted, twin] = place.focus;
  [...main.querySelectorAll("[data-key], a")].filter((node) => identity(node) === wanted)[twin]?.focus({ preventScroll: true });
  scrollTo(0, place.top);
}
