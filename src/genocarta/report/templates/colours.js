// The colour and marker of each sample by one column, and the legend that explains them.

const packedColour = (css) => parseInt(css.slice(1), 16);

function swatch(colour, marker) {
  const canvas = element("canvas", { width: 32, height: 32, ariaHidden: "true" });
  const pen = canvas.getContext("2d");
  traceShape(pen, marker, 16, 16, 10);
  pen.fillStyle = cssColour(colour);
  pen.fill();
  return canvas;
}

// `onPick` gets the level whose legend entry was pressed, or undefined when it is released.
function byCategory(column, palette, onPick) {
  const [colours, missing] = [palette.colours.map(packedColour), packedColour(palette.missing)];
  const colour = (level) => (level === null ? missing : colours[level % colours.length]);
  const marker = (level) => palette.markers[level % palette.markers.length];
  const entry = (level) => {
    const onclick = () => {
      const pressed = button.ariaPressed !== "true";
      for (const each of legend) each.ariaPressed = String(pressed && each === button);
      onPick(pressed ? level : undefined);
    };
    const parts = [swatch(colour(level), marker(level)), column.levels[level] ?? "No value"];
    const button = element("button", { type: "button", ariaPressed: "false", onclick }, ...parts);
    return button;
  };
  const legend =
    column.levels.length > colours.length * palette.markers.length
      ? [`The ${numberText(column.levels.length)} values are too many to tell apart, so symbols repeat.`]
      : [...column.levels.keys(), ...(column.values.includes(null) ? [null] : [])].map(entry);
  return { colour: (row) => colour(column.values[row]), marker: (row) => marker(column.values[row]), legend };
}

function byNumber(column, palette) {
  const { values } = column;
  const rows = [...values.keys()].filter((row) => values[row] !== null).sort((a, b) => values[a] - values[b]);
  const [ramp, missing] = [palette.ramp, packedColour(palette.missing)];
  if (!rows.length) return { colour: () => missing, marker: () => "o", legend: ["No sample has a value."] };
  // The most extreme hundredths saturate, so that one outlier cannot wash out the rest.
  const trim = Math.floor(rows.length / 100);
  const trimmed = values[rows[trim]] < values[rows.at(-1 - trim)] ? trim : 0;
  const ends = [rows[trimmed], rows.at(-1 - trimmed)];
  const [low, high] = ends.map((row) => values[row]);
  const shade = (value) => ramp[Math.round(clamp((value - low) / (high - low || 1), 0, 1) * (ramp.length - 1))];
  const bar = element("span", { className: "ramp" });
  bar.style.background = `linear-gradient(to right, ${ramp.map(cssColour)})`;
  const [least, most] = ends.map((row, end) => `${trimmed ? ["≤ ", "≥ "][end] : ""}${cellText(column, row)}`);
  return {
    colour: (row) => (values[row] === null ? missing : shade(values[row])),
    marker: () => "o",
    legend: [least, bar, most, rows.length < values.length ? "; grey for no value" : ""],
  };
}

function bySite({ siteColours, palette }) {
  const plain = packedColour(palette.colours[0]);
  return { colour: (row) => siteColours?.[row] ?? plain, marker: () => "o", legend: [] };
}
