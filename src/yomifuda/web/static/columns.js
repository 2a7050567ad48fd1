// The columns to compare by, and why the others are not offered.

import { h } from "./dom.js";
import { t } from "./language.js";
import { link } from "./routes.js";
import { visitor } from "./visitor.js";

const MOST_STEPS = 13;

const isRange = (group) => group.values[0].includes("..");
/** A rating or another short scale, unlike prices, which are grouped in ranges. */
export const isScale = ({ kind, groups }) => ["ordered", "number"].includes(kind) && groups.length <= MOST_STEPS && !groups.some(isRange);

const canBeMended = ({ obstacle }) => visitor.isOwner && obstacle === "ambiguous";
const unusedColumn = (column) =>
  h("li", t(`web.unused_${column.obstacle}`, { column: column.name }), " ", canBeMended(column) && h("a", { href: link("data") }, t("web.choose_date_order")));

/** It starts open if the owner can mend something. */
export const unusedColumns = (columns) =>
  columns.length > 0 && h("details.unused", { open: columns.some(canBeMended) },
    h("summary", t("web.unused_columns", { count: columns.length })), h("ul.stack", columns.map(unusedColumn)));
