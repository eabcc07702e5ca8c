// Ties the map, the table and the controls together.

const byId = (id) => document.getElementById(id);
const pristine = document.documentElement.cloneNode(true); // For saving a copy, before anything is added.
const data = JSON.parse(byId("explorer-data").textContent);
const everyRow = [...data.ids.keys()];
const idColumn = { name: "Sample", role: "id", levels: data.ids, values: everyRow };
const withRole = (role) => data.columns.filter((column) => column.role === role);
const groupColumn = data.columns.find((column) => column.groups);
const MOST_DETAILS = 12;

const map = new SampleMap(byId("map"), data);
const [residual] = withRole("fit");
const table = new SampleTable(byId("samples"), byId("rows"), residual ?? idColumn, Boolean(residual));
const state = { column: null, level: undefined, pointed: null };

function recolour() {
  const column = (state.column = data.columns[byId("colour").value]);
  const onPick = (level) => {
    state.level = level;
    filter();
  };
  map.looks = !column ? bySite(data) : (column.levels ? byCategory : byNumber)(column, data.palette, onPick);
  byId("legend").replaceChildren(...map.looks.legend);
  const numbers = residual ? withRole("fit") : withRole("axis").slice(0, 2);
  table.columns = [...new Set([idColumn, groupColumn, ...numbers, column].filter(Boolean))];
  onPick(undefined);
}

function filter() {
  const query = byId("search").value.trim().toLowerCase();
  const inLevel = (row) => state.level === undefined || state.column.values[row] === state.level;
  const rows = everyRow.filter((row) => inLevel(row) && data.ids[row].toLowerCase().includes(query));
  map.chosen = rows.length < everyRow.length ? new Uint8Array(everyRow.length) : null;
  if (map.chosen) for (const row of rows) map.chosen[row] = 1;
  table.show(rows);
  const exact = rows.length === 1 ? rows[0] : rows.find((row) => data.ids[row].toLowerCase() === query);
  select(query ? (exact ?? null) : null, true);
}

function select(row, centre) {
  table.select(row);
  if (row !== null && centre) map.centreOn(row);
  point(null);
}

function point(row) {
  state.pointed = row;
  map.marked = [row, table.selected].filter((each) => each !== null);
  map.redraw();
}

map.onDrawn = () => {
  const [tip, [row], { clientWidth: width, clientHeight: height }] = [byId("tip"), map.marked, map.canvas];
  const [x, y] = [map.x[row], map.y[row]];
  tip.hidden = !(x >= 0 && y >= 0 && x < width && y < height);
  if (tip.hidden) return;
  const wanted = [state.column, ...withRole("fit"), ...withRole("axis").slice(0, 2), ...withRole("sheet")];
  const columns = [...new Set(wanted)].filter((column) => column && column.values[row] !== null);
  const details = columns
    .slice(0, MOST_DETAILS)
    .flatMap((column) => [element("dt", {}, column.name), element("dd", {}, cellText(column, row))]);
  tip.replaceChildren(element("strong", {}, data.ids[row]), element("dl", {}, ...details));
  // On the side away from the sample's line, if there is room.
  const [left, right] = [x - 16 - tip.offsetWidth, x + 16];
  const toRight = left < 0 || (right + tip.offsetWidth < width && map.onScreen(row, 0, 0) <= x);
  tip.style.left = `${clamp(toRight ? right : left, 0, width - tip.offsetWidth)}px`;
  tip.style.top = `${Math.max(0, Math.min(y - 20, height - tip.offsetHeight))}px`;
};

function listenToMap(canvas) {
  let drag = null;
  const under = (event) => map.nearest(event.offsetX, event.offsetY, event.pointerType === "touch" ? 22 : 10);
  const zoomBy = (factor, ...place) => {
    map.zoomAt(factor, ...place);
    canvas.classList.toggle("zoomed", map.zoom > 1); // Only then does a finger move the map, not the page.
  };
  canvas.onpointerdown = (event) => {
    drag = { x: event.clientX, y: event.clientY, length: 0 };
    canvas.setPointerCapture(event.pointerId);
  };
  canvas.onpointermove = (event) => {
    if (!drag) {
      const row = under(event);
      return row !== state.pointed && point(row);
    }
    const step = [event.clientX - drag.x, event.clientY - drag.y];
    drag = { x: event.clientX, y: event.clientY, length: drag.length + Math.hypot(...step) };
    map.moveBy(...step);
  };
  canvas.onpointerup = (event) => {
    if (drag?.length < 5) select(under(event), false);
    drag = null;
  };
  canvas.onpointercancel = () => (drag = null);
  canvas.onpointerleave = () => point(null);
  canvas.ondblclick = (event) => zoomBy(2, event.offsetX, event.offsetY);
  canvas.onwheel = (event) => {
    if (!event.ctrlKey && document.activeElement !== canvas) return; // The reader is scrolling the page.
    event.preventDefault();
    zoomBy(Math.exp(-clamp(event.deltaY, -40, 40) / 120), event.offsetX, event.offsetY);
  };
  for (const [id, factor] of Object.entries({ "zoom-in": 2, "zoom-out": 0.5, "zoom-reset": 0 })) {
    byId(id).onclick = () => zoomBy(factor);
  }
}

function saveWithoutSheet() {
  const copy = pristine.cloneNode(true);
  const bare = { ...data, columns: data.columns.filter((column) => column.role !== "sheet") };
  copy.querySelector("#explorer-data").textContent = JSON.stringify(bare).replaceAll("<", "\\u003c");
  copy.querySelector("#notice").textContent = byId("notice").dataset.bare;
  download("report-to-share.html", "text/html", `<!DOCTYPE html>\n${copy.outerHTML}`);
}

function showTab(interactive) {
  byId("explorer").hidden = !interactive;
  byId("lead")?.classList.toggle("print-only", interactive);
  for (const tab of document.querySelectorAll("#tabs button")) {
    tab.ariaPressed = String((tab.id === "show-explorer") === interactive);
  }
}

byId("colour").append(new Option(data.sampled ? `${data.ends[0]} position` : "Nothing", -1));
for (const [role, label] of Object.entries({ sheet: "Sample sheet", fit: "Fit", axis: "Axes" })) {
  const option = (column) => new Option(column.name, data.columns.indexOf(column), false, column === groupColumn);
  if (withRole(role).length) byId("colour").append(element("optgroup", { label }, ...withRole(role).map(option)));
}
byId("colour").onchange = recolour;
byId("search").oninput = filter;
byId("slider")?.addEventListener("input", (event) => {
  map.blend = event.target.value / 100;
  map.redraw();
});
byId("previous").onclick = () => table.turnTo(table.page - 1);
byId("next").onclick = () => table.turnTo(table.page + 1);
byId("download").onclick = () => download("samples.csv", "text/csv", table.csv([idColumn, ...data.columns]));
Object.assign(byId("save-bare"), { onclick: saveWithoutSheet, hidden: !withRole("sheet").length });
Object.assign(table, { onPick: (row) => select(row, true), onPoint: point });
if (byId("tabs")) {
  byId("tabs").hidden = false;
  byId("tabs").onclick = (event) => event.target.type && showTab(event.target.id === "show-explorer");
}
listenToMap(map.canvas);
recolour();
showTab(true);
