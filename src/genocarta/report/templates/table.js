// A page at a time of the samples, sortable by any column. Users' text only ever becomes text nodes.

const ROWS_PER_PAGE = 6;

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

// A column has a value for each row: a number, or a place in its `levels`, or null.
const cellOf = (column, row) => (column.levels ? column.levels[column.values[row]] : column.values[row]) ?? "";

function cellText(column, row) {
  const cell = cellOf(column, row);
  if (typeof cell === "string") return cell;
  if (column.role === "sheet") return String(cell);
  if (cell && Math.abs(cell) < 1e-5) return cell.toExponential(2);
  return numberText(Math.abs(cell) >= 100 ? Math.round(cell) : Number(cell.toPrecision(3)));
}

// A spreadsheet would run text that starts like a formula, even in quotes, unless an apostrophe leads it.
function csvCell(cell) {
  if (typeof cell === "number") return cell;
  return `"${cell.replace(/^(?=\s*[=+\-@＝＋－＠]|[\t\r\n])/, "'").replaceAll('"', '""')}"`;
}

function download(name, type, text) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

class SampleTable {
  constructor(table, status, sortedBy, descending) {
    Object.assign(this, { table, status, sortedBy, descending, columns: [], rows: [], page: 0, selected: null });
  }

  show(rows) {
    const { levels, values, role } = this.sortedBy;
    const sign = this.descending ? -1 : 1;
    const compare = new Intl.Collator("en", { numeric: true }).compare;
    this.rows = rows.sort((a, b) => {
      if (values[a] === null || values[b] === null) return (values[a] === null) - (values[b] === null);
      return sign * (role === "id" ? compare(levels[a], levels[b]) : values[a] - values[b]);
    });
    this.turnTo(0);
  }

  sortBy(column) {
    this.descending = column === this.sortedBy ? !this.descending : !column.levels;
    this.sortedBy = column;
    this.show(this.rows);
    this.table.querySelector("[aria-sort] button").focus();
  }

  select(row) {
    this.selected = row;
    this.turnTo(row === null ? this.page : Math.floor(this.rows.indexOf(row) / ROWS_PER_PAGE));
  }

  turnTo(page) {
    this.page = Math.max(0, Math.min(page, Math.ceil(this.rows.length / ROWS_PER_PAGE) - 1));
    const first = this.page * ROWS_PER_PAGE;
    const rows = this.rows.slice(first, first + ROWS_PER_PAGE);
    this.table.tHead.replaceChildren(element("tr", {}, ...this.columns.map((column) => this.heading(column))));
    this.table.tBodies[0].replaceChildren(...rows.map((row) => this.line(row)));
    this.status.textContent = rows.length
      ? `${numberText(first + 1)}–${numberText(first + rows.length)} of ${numberText(this.rows.length)}`
      : "No sample matches";
  }

  heading(column) {
    const button = element("button", { type: "button", onclick: () => this.sortBy(column) }, column.name);
    const cell = element("th", { scope: "col", className: column.levels ? "" : "number" }, button);
    if (column === this.sortedBy) cell.setAttribute("aria-sort", this.descending ? "descending" : "ascending");
    return cell;
  }

  line(row) {
    const cells = this.columns.map((column) =>
      element("td", { className: column.levels ? "" : "number" }, cellText(column, row)),
    );
    const properties = {
      className: row === this.selected ? "selected" : "",
      tabIndex: 0,
      onclick: () => this.onPick(row),
      onkeydown: (event) => event.key === "Enter" && this.onPick(row),
      onpointerenter: () => this.onPoint(row),
      onpointerleave: () => this.onPoint(null),
    };
    return element("tr", properties, ...cells);
  }

  csv(columns) {
    const lines = this.rows.map((row) => columns.map((column) => cellOf(column, row)));
    const text = [columns.map((column) => column.name), ...lines].map((cells) => cells.map(csvCell).join(","));
    return `\ufeff${text.join("\r\n")}\r\n`; // Without the mark, Excel does not read UTF-8.
  }
}
