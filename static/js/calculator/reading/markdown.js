// Rewrites the rows of a Markdown table with tabs, as scoring/terms/reading/markdown.py does.

const RULE = /^(?=.*\|)(?=.*-)[\s|:-]+$/;

/** A line that heads a table is marked `isHeading`. */
export function withTabs(lines) {
  const rewritten = [...lines];
  let isInTable = false;
  for (const [at, { number, text }] of lines.entries()) {
    const above = lines[at - 1];
    if (!text.includes("|")) isInTable = false;
    else if (above?.text.includes("|") && RULE.test(text)) {
      if (!isInTable) rewritten[at - 1] = { ...above, text: row(above.text.replaceAll("*", "")), isHeading: true };
      rewritten[at] = { number, text: "" };
      isInTable = true;
    } else if (isInTable) rewritten[at] = { number, text: row(text) };
  }
  return rewritten;
}

function row(text) {
  const cells = text.trim().replaceAll("\t", " ").replaceAll("|", "\t").replaceAll("\\\t", "|");
  return cells.replace(/^\t? *|\t$/g, "");
}
