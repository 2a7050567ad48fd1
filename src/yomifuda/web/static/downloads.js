import { download } from "./api.js";
import { button, dialog, h } from "./dom.js";
import { t } from "./language.js";
import { visitor } from "./visitor.js";

/** `values()` gives the request's parameters. A refusal says what to do instead, so it stays until it is closed. */
export function downloadButton(kind, label, path, values, ending, attributes = {}) {
  return button(kind, `↓ ${label}`, async ({ currentTarget }) => {
    currentTarget.setAttribute("aria-busy", "true");
    try {
      await download(path, values(), visitor.collection + ending);
    } catch (error) {
      dialog(t("web.download_failed"), h("p", { role: "alert" }, error.message));
    } finally {
      currentTarget.removeAttribute("aria-busy");
    }
  }, attributes);
}
