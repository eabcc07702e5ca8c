// Draws the ground and the samples on a canvas, and keeps track of zoom and position.

const MOST_SHAPES = 4000; // More points in view than this are set as pixels, which is far quicker.
const MOST_LINES = 1500;
const DEEPEST_ZOOM = 256;
const INK = "#222222";

const polygon = (corners, turn, radii) =>
  Array.from({ length: corners }, (_, corner) => {
    const angle = 2 * Math.PI * (corner / corners + turn);
    const radius = radii[corner % radii.length];
    return [radius * Math.sin(angle), -radius * Math.cos(angle)];
  });

// By matplotlib's names, so that a group has the same marker here as in the figures.
const SHAPES = {
  o: polygon(16, 0, [1]),
  "^": polygon(3, 0, [1.35]),
  ">": polygon(3, 1 / 4, [1.35]),
  v: polygon(3, 1 / 2, [1.35]),
  "<": polygon(3, 3 / 4, [1.35]),
  s: polygon(4, 1 / 8, [1.2]),
  D: polygon(4, 0, [1.25]),
  p: polygon(5, 0, [1.15]),
  P: polygon(12, -1 / 24, [1.25, 1.25, 0.5]),
  X: polygon(12, 1 / 12, [1.25, 1.25, 0.5]),
  "*": polygon(10, 0, [1.55, 0.65]),
};

const cssColour = (rgb) => `#${rgb.toString(16).padStart(6, "0")}`;
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const numberText = (value) => value.toLocaleString("en-US", { maximumSignificantDigits: 10 });

function roundLength(longest) {
  const power = 10 ** Math.floor(Math.log10(longest));
  return power * [5, 2, 1].find((digit) => digit * power <= longest * 1.000001);
}

function traceShape(pen, marker, x, y, radius) {
  pen.beginPath();
  for (const [across, down] of SHAPES[marker]) pen.lineTo(x + radius * across, y + radius * down);
  pen.closePath();
}

class SampleMap {
  constructor(canvas, data) {
    this.canvas = canvas;
    this.data = data;
    this.layers = data.ground.layers.map((layer) => ({ ...layer, path: new Path2D(layer.path) }));
    this.ground = document.createElement("canvas");
    this.specks = document.createElement("canvas");
    this.x = new Float32Array(data.ids.length); // On the screen, as last drawn.
    this.y = new Float32Array(data.ids.length);
    this.zoom = 1;
    this.corner = [0, 0]; // The top left of the view, in the data's frame.
    this.blend = 1; // 0 for the sampled positions and 1 for the fitted ones.
    this.looks = null; // Has colour(row) and marker(row).
    this.chosen = null; // If set, 1 for each row to show in colour.
    this.marked = []; // Rows to ring.
    canvas.style.aspectRatio = data.size.join(" / ");
    new ResizeObserver(() => this.viewChanged()).observe(canvas);
  }

  get scale() {
    return (this.zoom * this.canvas.clientWidth) / this.data.size[0];
  }

  zoomAt(factor, x = this.canvas.clientWidth / 2, y = this.canvas.clientHeight / 2) {
    const zoom = clamp(this.zoom * factor, 1, DEEPEST_ZOOM);
    const growth = zoom / this.zoom;
    this.zoom = zoom;
    this.corner = [x, y].map((place, axis) => this.corner[axis] + (place * (growth - 1)) / this.scale);
    this.moveBy(0, 0);
  }

  moveBy(...pixels) {
    this.corner = this.data.size.map((size, axis) =>
      clamp(this.corner[axis] - pixels[axis] / this.scale, 0, size * (1 - 1 / this.zoom)),
    );
    this.viewChanged();
  }

  centreOn(row) {
    const [x, y] = [0, 1].map((axis) => this.onScreen(row, axis, this.blend));
    this.moveBy(this.canvas.clientWidth / 2 - x, this.canvas.clientHeight / 2 - y);
  }

  onScreen(row, axis, blend, scale = this.scale) {
    const fitted = this.data.fitted[axis][row];
    const sampled = this.data.sampled?.[axis][row] ?? fitted;
    return (sampled + blend * (fitted - sampled) - this.corner[axis]) * scale;
  }

  nearest(x, y, reach) {
    let [found, least] = [null, reach ** 2];
    for (let row = 0; row < this.x.length; row++) {
      const gap = (this.x[row] - x) ** 2 + (this.y[row] - y) ** 2;
      if (gap <= least && (!this.chosen || this.chosen[row])) [found, least] = [row, gap];
    }
    return found;
  }

  viewChanged() {
    this.groundIsStale = true;
    this.redraw();
  }

  redraw() {
    this.frame ??= requestAnimationFrame(() => {
      this.frame = null;
      if (this.canvas.clientWidth) this.draw();
    });
  }

  draw() {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    if (this.groundIsStale) this.drawGround(width, height);
    const pen = this.canvas.getContext("2d");
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.drawImage(this.ground, 0, 0, width, height);

    const [shown, faded, scale] = [[], [], this.scale];
    for (let row = 0; row < this.x.length; row++) {
      const x = (this.x[row] = this.onScreen(row, 0, this.blend, scale));
      const y = (this.y[row] = this.onScreen(row, 1, this.blend, scale));
      if (x >= 0 && y >= 0 && x < width && y < height) (!this.chosen || this.chosen[row] ? shown : faded).push(row);
    }
    const radius = (rows) => clamp((0.55 * Math.sqrt(width)) / rows.length ** 0.26, 1, 5.5);
    this.drawPoints(pen, faded, radius(this.x), { colour: () => 0xcdd2d6, marker: () => "o" });
    if (shown.length <= MOST_LINES) this.drawLines(pen, shown, 0.7, clamp(3 / Math.sqrt(shown.length), 0.08, 0.5));
    this.drawPoints(pen, shown, radius(shown), this.looks);
    this.drawLines(pen, this.marked, 1.8, 1);
    for (const row of this.marked) {
      traceShape(pen, "o", this.x[row], this.y[row], 9);
      pen.stroke();
    }
    this.onDrawn?.();
  }

  drawPoints(pen, rows, radius, looks) {
    if (rows.length > MOST_SHAPES) return this.drawSpecks(pen, rows, radius, looks);
    Object.assign(pen, { strokeStyle: "#ffffffb0", lineWidth: 0.6 });
    for (const row of rows) {
      traceShape(pen, looks.marker(row), this.x[row], this.y[row], radius);
      pen.fillStyle = cssColour(looks.colour(row));
      pen.fill();
      if (rows.length <= MOST_LINES) pen.stroke();
    }
  }

  drawSpecks(pen, rows, radius, looks) {
    const { width, height } = this.specks;
    const image = new ImageData(width, height);
    const pixels = new DataView(image.data.buffer);
    const [ratio, side] = [devicePixelRatio, Math.round(1.8 * radius * devicePixelRatio)];
    for (const row of rows) {
      const left = clamp(Math.round(this.x[row] * ratio - side / 2), 0, width - side);
      const top = clamp(Math.round(this.y[row] * ratio - side / 2), 0, height - side);
      const rgba = (looks.colour(row) << 8) | 0xff;
      for (let y = top; y < top + side; y++) {
        for (let x = left; x < left + side; x++) pixels.setInt32(4 * (y * width + x), rgba);
      }
    }
    this.specks.getContext("2d").putImageData(image, 0, 0);
    pen.drawImage(this.specks, 0, 0, width / ratio, height / ratio);
  }

  // From a ring where each sample was taken to where it now stands.
  drawLines(pen, rows, lineWidth, opacity) {
    const [lines, rings, scale] = [new Path2D(), new Path2D(), this.scale];
    for (const row of rows.filter((each) => this.data.sampled?.[0][each] != null)) {
      const [x, y] = [0, 1].map((axis) => this.onScreen(row, axis, 0, scale));
      lines.moveTo(x, y);
      lines.lineTo(this.x[row], this.y[row]);
      rings.moveTo(x + 2.5, y);
      rings.arc(x, y, 2.5, 0, 2 * Math.PI);
    }
    Object.assign(pen, { strokeStyle: INK, lineWidth, globalAlpha: opacity });
    pen.stroke(lines);
    pen.globalAlpha = Math.max(opacity, 0.6);
    pen.stroke(rings);
    pen.globalAlpha = 1;
  }

  drawGround(width, height) {
    this.groundIsStale = false;
    for (const canvas of [this.canvas, this.ground, this.specks]) {
      Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
    }
    const [pen, scale] = [this.ground.getContext("2d"), this.scale];
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.fillStyle = "#ffffff";
    pen.fillRect(0, 0, width, height);
    pen.save();
    pen.transform(scale, 0, 0, scale, -this.corner[0] * scale, -this.corner[1] * scale);
    for (const { path, colour, filled } of this.layers) {
      Object.assign(pen, { fillStyle: colour, strokeStyle: colour, lineWidth: 0.5 / scale });
      if (filled) pen.fill(path);
      else pen.stroke(path);
    }
    pen.restore();
    Object.assign(pen, { fillStyle: INK, font: "12px system-ui, sans-serif" });
    if (this.data.ground.axes) this.drawAxes(pen, width, height);
    if (this.data.ground.km) this.drawScaleBar(pen, width, height);
  }

  drawScaleBar(pen, width, height) {
    const kmPerPixel = this.data.ground.km / this.scale;
    const km = roundLength((kmPerPixel * width) / 5);
    pen.fillRect(12, height - 12, km / kmPerPixel, 2);
    pen.fillText(`${numberText(km)} km`, 12, height - 17);
  }

  drawAxes(pen, width, height) {
    const { names, origin, unit } = this.data.ground.axes;
    const perPixel = unit / this.scale;
    const step = roundLength(150 * perPixel);
    const [left, top] = [origin[0] + this.corner[0] * unit, origin[1] - this.corner[1] * unit];
    const rule = (value, [x, y, across, down], labelX, labelY, hasRoom) => {
      pen.fillStyle = "#e4e8eb";
      pen.fillRect(x, y, across, down);
      pen.fillStyle = "#59636b";
      if (hasRoom) pen.fillText(numberText(value || 0), labelX, labelY);
    };
    for (let tick = Math.ceil(left / step); tick * step < left + width * perPixel; tick++) {
      const x = (tick * step - left) / perPixel;
      rule(tick * step, [x, 0, 1, height], x + 4, height - 5, x > 30 && x < width - 30);
    }
    for (let tick = Math.floor(top / step); tick * step > top - height * perPixel; tick--) {
      const y = (top - tick * step) / perPixel;
      rule(tick * step, [0, y, width, 1], 4, y - 3, y > 36 && y < height - 16);
    }
    pen.fillStyle = INK;
    pen.fillText(`↑ ${names[1]}`, 4, 16);
    pen.textAlign = "right";
    pen.fillText(`${names[0]} →`, width - 6, height - 22);
  }
}
