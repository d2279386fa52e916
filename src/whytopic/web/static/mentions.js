// The menu that corrects the sentiment of a mention.

import { fill, html } from "./dom.js";
import { onChoice, option } from "./page.js";
import { MENTION_NAMES, recordSentiment } from "./sentiment.js";

/** Gives, for an entry of the view, the control for one of its mentions. */
export const sentimentTools = (project, view, entry) => (mention) => {
  const status = html("span", { class: "small", role: "status" });
  const choices = Object.entries(MENTION_NAMES).map(([value, name]) => option(value, name));
  const menu = onChoice(html("select", { "aria-label": "The right sentiment" }, choices), save);
  let saved = (menu.value = mention.sentiment);

  async function save() {
    const [{ topic, start, end }, sentiment] = [mention, menu.value];
    fill(status, "Saving…");
    try {
      await project.edit("sentiment", { row: entry.row, topic, start, end, sentiment });
      recordSentiment(view, entry, mention, (saved = sentiment));
      fill(status, "Saved.");
    } catch (error) {
      menu.value = saved;
      fill(status, html("b", { class: "failure" }, `Not saved. ${error.message}`));
    }
  }

  return [menu, status];
};
