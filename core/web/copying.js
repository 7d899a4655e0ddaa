// Copies a table for Word and Excel. Each number gets a cell of its own, so that it is still a number there.
// A cell is { text }, or for a number { text, value, format }.
const NUMBER = String.raw`[-+]?(?:\d{1,3}(?:,\d{3})+|0|[1-9]\d{0,14})(?:\.\d+)?(?:e[-+]?\d+)?%?`;
const FIGURE = String.raw`(?:[<>] ?)?${NUMBER}|−?∞|–`;
// Such as "0.5", "(0.1 to 0.9)", "12 (3.4%)" or "1 (reference)".
const FIGURES = new RegExp(String.raw`^(\(?(?:${FIGURE})(?:(?: to | of | ± |, | \()(?:${FIGURE}))*\)?)(?: \(?(\p{L}[\p{L} ]*)\)?)?$`, "u");
const STARTS_AS_FORMULA = /^\s*[=+\-@]/;

function typed(text) {
  const digit = (raised) => "⁰¹²³⁴⁵⁶⁷⁸⁹".indexOf(raised);
  return text
    .replace(/ × 10([⁻⁰¹²³⁴-⁹]+)/g, (_, power) => `e${[...power].map((one) => (digit(one) < 0 ? "-" : digit(one))).join("")}`)
    .replace(/−(?=\d)/g, "-")
    .replace(/[\0-\x1f\u2028\u2029]+/g, " ");
}

// `exact` is the number behind a bound, such as "< 0.001".
function cellOf(text, exact) {
  if (exact && text.startsWith("<")) return { text, value: Number(exact), format: `"${text}"`, plain: exact };
  if (!new RegExp(`^${NUMBER}$`).test(text)) return { text };
  const bare = text.replace(/^\+|,/g, "");
  const [, places = "", power, percent = ""] = bare.match(/(\.\d+)?(e[-+]?\d+)?(%)?$/);
  const value = Number((parseFloat(bare) / (percent ? 100 : 1)).toPrecision(15));
  return { text: bare, value, format: `0${places.replace(/\d/g, "0")}${power ? "E+00" : ""}${percent}`, plain: bare };
}

// One line of a cell as [slot, name, cell]. The slots sort into the order of the columns.
function partsOf(text, line, exact) {
  const [, figures, words] = text.match(FIGURES) ?? [];
  if (!figures) return text ? [[`${line}0`, line ? "note" : "", { text }]] : [];
  const parts = [...figures.matchAll(new RegExp(`(\\(| to )?(${FIGURE})(?=( to )?)`, "gu"))].map(([, before, figure, after], at) => {
    const name = after ? "low" : before === " to " ? "high" : before ? "(in brackets)" : line || at ? `(${at + line + 1})` : "";
    return [`${line}${at}`, name, cellOf(figure === "–" ? "" : figure, exact), true];
  });
  return words ? [...parts, ["z", "note", { text: words }]] : parts;
}

function splitCell({ text, stars, below, isText, exact }) {
  if (isText) return [["00", "", cellOf(typed(below ? `${text} (${below})` : text) + stars)]];
  return [...partsOf(typed(text).trim(), 0, exact), ...(stars ? [["0s", "stars", { text: stars }]] : []), ...partsOf(typed(below), 1)];
}

// Rows of { text, stars, below, ... }, the headings first, as rows of cells with one number each.
function spreadOut([headings, ...rows]) {
  const columns = headings.flatMap((heading, at) => {
    const split = rows.map((row) => (row[at] ? splitCell(row[at]) : []));
    const fullest = [...split].sort((a, b) => b.length - a.length).flat();
    const slots = [...new Set(["00", ...fullest.map(([slot]) => slot)])].sort();
    const named = [...heading.parts];
    return slots.map((slot) => {
      const [, name = "", , isFigure] = fullest.find((part) => part[0] === slot && part[3]) ?? fullest.find((part) => part[0] === slot) ?? [];
      const label = `${heading.text} ${(isFigure ? named.shift() : undefined) ?? name}`.trim();
      return [{ text: typed(label) }, ...split.map((parts) => parts.find((part) => part[0] === slot)?.[2] ?? { text: "" })];
    });
  });
  return columns[0].map((_, at) => columns.map((column) => column[at]));
}

function plainTable(rows) {
  const field = ({ text, plain }) => {
    const safe = plain ?? (STARTS_AS_FORMULA.test(text) ? `'${text}` : text);
    return safe.includes('"') ? `"${safe.replaceAll('"', '""')}"` : safe;
  };
  return rows.map((row) => `${row.map(field).join("\t")}\r\n`).join("");
}

// x:num is Excel's and sdval is LibreOffice's: either gives the number whatever the reader's decimal mark.
function htmlTable(rows, title, note) {
  const escaped = (text) => text.replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`);
  // An apostrophe would show in Word, and a space of no width does not.
  const words = (text) => `${STARTS_AS_FORMULA.test(text) ? "\u200b" : ""}${escaped(text)}`;
  const cell = ({ text, value, format }, tag, rule) => {
    if (value === undefined) return `<${tag} align="left" sdnum="1033;0;@" style="${rule}mso-number-format:'\\@'">${words(text)}</${tag}>`;
    const style = `${rule}mso-number-format:'${escaped(format)}'`;
    return `<td align="right" x:num="${value}" sdval="${value}" sdnum="1033;0;${escaped(format)}" style="${style}">${escaped(text)}</td>`;
  };
  const body = rows.map((row, at) => {
    const rule = `padding:1pt 5pt;${at ? "" : "border-top:.5pt solid;"}${at && at < rows.length - 1 ? "" : "border-bottom:.5pt solid;"}`;
    return `<tr>${row.map((one) => cell(one, at ? "td" : "th", rule)).join("")}</tr>`;
  });
  const table = `<table style="border-collapse:collapse">${body.join("")}</table>`;
  const content = `${title && `<p><b>${words(title)}</b></p>`}${table}${note && `<p>${words(note)}</p>`}`;
  return `<html xmlns:x="urn:schemas-microsoft-com:office:excel"><head><meta charset="utf-8"></head><body>${content}</body></html>`;
}

// Not navigator.clipboard, which an app served over plain http lacks, and which strips Excel's attributes.
function copyTable(rows, title, note) {
  let copied = false;
  const fill = (event) => {
    event.clipboardData.setData("text/html", htmlTable(rows, title, note));
    event.clipboardData.setData("text/plain", plainTable(rows));
    event.preventDefault();
    event.stopImmediatePropagation();
    copied = true;
  };
  window.addEventListener("copy", fill, true);
  document.execCommand("copy");
  window.removeEventListener("copy", fill, true);
  return copied;
}
