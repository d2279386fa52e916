// The report as a file of its own, which has its explanations inside it.

import { dashboard, summaryOf } from "./dashboard.js";
import { fill } from "./dom.js";
import { decisionOn } from "./scope.js";

const stored = JSON.parse(document.getElementById("contents").textContent);

function storedWhy(entry, topic) {
  const { why } = decisionOn(entry, topic);
  const evidence = why.evidence.map(([place, contribution, spans]) => {
    const reason = stored.reasons[place];
    const path = reason.path.map(([origin, phrase, destination]) => ({
      origin,
      phrase,
      destination,
    }));
    return { ...reason, path, contribution, spans };
  });
  return { ...why, evidence };
}

fill(document.getElementById("summary"), summaryOf(stored));
fill(document.getElementById("report"), dashboard(stored, { explain: storedWhy }));
fill(
  document.getElementById("credits"),
  stored.isMasked && "E-mail addresses, and phone and card numbers, are masked. ",
  `Made with whytopic ${stored.version} and the pack “${stored.pack}”, which draws on: `,
  `${stored.credits.join("; ")}.`,
);
