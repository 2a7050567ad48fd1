import { get } from "../api.js";
import { bar, button, h, heading, section } from "../dom.js";
import { renameTopic } from "../editing.js";
import { documents, listed, number, percent, t } from "../language.js";
import { link } from "../routes.js";
import { visitor } from "../visitor.js";

const RANKED_TAGS = 10;
const topicLink = (topic) => link("browse", { topic: topic.number });

function topicMap(topics) {
  const largest = topics[0].size;
  const place = (topic) =>
    h("a.place", {
      href: topicLink(topic), title: `${topic.label} · ${documents(topic.size)}`, tabindex: -1,
      vars: { x: topic.x, y: topic.y, size: Math.sqrt(topic.size / largest) },
    }, h("i", topic.number), h("span", topic.label.split(" / ")[0]));
  // The cards below say the same, and take the keyboard's focus in its place.
  return h("div.map", {
    role: "img", "aria-label": t("web.map_description"),
    vars: { room: Math.min(1, Math.sqrt(12 / topics.length)) },
  }, h("div", topics.map(place)));
}

const SIDES = ["below", "above", "right", "left"];
const overlap = (a, b) =>
  Math.max(0, Math.min(a.right, b.right) - Math.max(a.left, b.left)) * Math.max(0, Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top));

/** Puts each label on its clearest side, the largest topic's first. One with no room shows only on hover. */
function placeLabels(map) {
  const frame = map.getBoundingClientRect();
  const taken = [...map.querySelectorAll("i")].map((circle) => circle.getBoundingClientRect());
  for (const label of map.querySelectorAll("span")) {
    const [best] = SIDES.map((side) => {
      label.dataset.side = side;
      const box = label.getBoundingClientRect();
      const lost = taken.reduce((sum, other) => sum + overlap(box, other), overlap(box, box) - overlap(box, frame));
      return { side, box, lost: Math.round((50 * lost) / overlap(box, box)) / 50 };
    }).sort((a, b) => a.lost - b.lost);
    label.dataset.side = best.side;
    if (!label.classList.toggle("crowded", best.lost > 0.15)) taken.push(best.box);
  }
}

function topicCard(topic, total) {
  const parts = topic.label.split(" / ");
  return h("li.topic",
    h("span.number", topic.number),
    h("h3", h("a", { href: topicLink(topic) }, parts.map((part, place) => [place > 0 && h("span.slash", " / "), h("span.word", part)]))),
    h("p.note", listed(topic.terms.filter((term) => !parts.includes(term)).slice(0, 5))),
    h("footer", h("span", h("b", documents(topic.size)), " ", h("span.note", percent(topic.size / total))),
      visitor.isOwner && button("quiet", t("web.rename"), () => renameTopic(topic), { "data-key": `rename ${topic.number}` })));
}

export default async function overview(params, view) {
  const { documents: total, untagged, topics, tags, columns } = await get("overview");
  const figure = (value, label) => h("div", h("dt", label), h("dd", value));
  const tagLink = (tag) => link("browse", { tag: tag.label });
  const map = topics.length > 0 && topicMap(topics);
  if (map) {
    const observer = new ResizeObserver(() => placeLabels(map));
    observer.observe(map);
    view.signal.addEventListener("abort", () => observer.disconnect());
  }
  return [
    heading(visitor.collection,
      columns.length > 0 && h("span.chips", t("web.compare_by"), columns.map(({ name }) => h("a.chip", { href: link("compare", { by: name }) }, name))),
      h("dl.figures", figure(number(total), t("web.documents")), figure(number(topics.length), t("web.topics")),
        total > 0 && figure(percent(1 - untagged / total), t("web.tagged")))),
    h("div.split",
      section(t("web.topic_map"), t("web.map_note"), map),
      section(t("web.commonest_tags"), visitor.isOwner && h("a", { href: link("tags") }, t("web.edit_tags")),
        h("ol.ranking", tags.slice(0, RANKED_TAGS).map((tag) =>
          h("li", h("a", { href: tagLink(tag) }, h("span", tag.label), bar(tag.documents / tags[0].documents), h("span.count", number(tag.documents)))))))),
    section(t("web.topics"), null, h("ol.topics", topics.map((topic) => topicCard(topic, total)))),
    tags.length > RANKED_TAGS && section(t("web.more_tags"), null,
      h("div.chips", tags.slice(RANKED_TAGS).map((tag) => h("a.chip", { href: tagLink(tag) }, tag.label, h("span.count", number(tag.documents)))))),
  ];
}
