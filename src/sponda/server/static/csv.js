// A table as a CSV file for a spreadsheet in the page's language.

import { element } from "./dom.js";
import { textOf } from "./order.js";
import { say } from "./texts.js";

// Where a spreadsheet could see a formula begin: at the start, or after a separator other than the one written here.
const FORMULA = /^(?=\s*[=+\-@＝＋－＠])|(?<=[,;\t\r\n])(?=["]?[=+\-@]| {1,8}=)/g;

/** A file that `isPart` of the rows says so in its name, which goes where the page's note does not. */
export function download(title, columns, rows, isPart) {
  const [separator, decimal] = [say("csv_separator"), say("csv_decimal")];
  const field = (cell) =>
    typeof cell === "number"
      ? String(cell).replace(".", decimal)
      : `"${spacedTime(textOf(cell)).replace(FORMULA, "'").replaceAll('"', '""')}"`;
  const lines = [columns, ...rows].map((row) => `${row.map(field).join(separator)}\r\n`);
  // Without the byte order mark, Excel does not read the file as UTF-8.
  const href = URL.createObjectURL(new Blob([`\uFEFF${lines.join("")}`], { type: "text/csv;charset=utf-8" }));
  const name = (title.match(/[\p{L}\p{N}]+/gu) ?? ["sponda"]).join("-").slice(0, 60);
  element("a", { href, download: `${name}${isPart ? `-${say("csv_part")}` : ""}.csv` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** An ISO time with a space for its T, which people and spreadsheets both read as a time. */
export const spacedTime = (text) => text.replace(/^(\d{4}-\d\d-\d\d)T(?=\d\d:\d\d[\d:.+Z-]*$)/, "$1 ");
