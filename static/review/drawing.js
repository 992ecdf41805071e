// The three tools that draw on the scan: a band to add, a line to split at, and column edges.
// Each keeps its own state, in the scan's pixels, and gives the numbers that the form sends.

const STEPS_ACROSS = 400; // an arrow key moves this part of the scan's width
const GRAB = 10; // pixels of the screen, within which a press takes hold of an edge

const svg = document.querySelector(".scan-sheet svg");
const layer = document.querySelector("#drawing");
const tables = JSON.parse(document.querySelector("#tables").textContent);
const scan = svg?.viewBox.baseVal;
const step = Math.max(1, Math.round(scan?.width / STEPS_ACROSS));

const least = (items, cost) => items.reduce((best, item) => (cost(item) < cost(best) ? item : best));
const shifted = (points, dx, dy) => points.map(([x, y]) => [x + dx, y + dy]);
const clamp = (value, most) => Math.min(Math.max(value, 0), most);

function heightAt(edge, x) {
  const next = edge.findIndex(([along]) => along > x);
  if (next <= 0) return edge.at(next)[1];
  const [[x0, y0], [x1, y1]] = [edge[next - 1], edge[next]];
  return y0 + ((y1 - y0) * (x - x0)) / (x1 - x0);
}

function tableAt(x, y) {
  const beside = tables.filter(({ xs }) => xs[0] <= x && x <= xs.at(-1));
  const away = ({ rows }) => Math.max(0, heightAt(rows[0], x) - y, y - heightAt(rows.at(-1), x));
  return beside.length ? least(beside, away) : undefined;
}

// Runs as the nearest row does, which is how the server will draw it.
function edgeThrough(table, x, y) {
  const edge = least(table.rows, (row) => Math.abs(heightAt(row, x) - y));
  return shifted(edge, 0, y - heightAt(edge, x));
}

function shape(name, points, className) {
  const element = document.createElementNS(svg.namespaceURI, name);
  element.setAttribute("points", points.join(" "));
  element.setAttribute("class", className);
  return element;
}

// Where an entry's outline crosses its own middle.
function middleOf(outline) {
  const points = [...outline.points].map(({ x, y }) => [x, y]);
  const turn = points.findIndex(([along]) => along >= Math.max(...points.map(([x]) => x)) - 2 * step);
  const x = Math.round((points[0][0] + points[turn][0]) / 2);
  const [top, bottom] = [points.slice(0, turn + 1), points.slice(turn + 1).reverse()];
  return { x, top: Math.round(heightAt(top, x)), bottom: Math.round(heightAt(bottom, x)) };
}

class Band {
  constructor(outline) {
    const { x, bottom } = outline ? middleOf(outline) : {};
    const top = outline ? bottom : Math.round(scan.height / 5);
    const sides = outline ? [x, x] : [scan.width / 20, scan.width / 2].map(Math.round);
    [this.left, this.right, this.top, this.bottom] = [...sides, top, top + 8 * step];
  }

  key({ key, shiftKey }) {
    const [dx, dy] = { ArrowUp: [0, -step], ArrowDown: [0, step], ArrowLeft: [-step, 0], ArrowRight: [step, 0] }[key] ?? [];
    if (dx === undefined) return false;
    if (!shiftKey) [this.left, this.top] = [this.left + 10 * dx, this.top + dy];
    [this.right, this.bottom] = [this.right + 10 * dx, Math.max(this.bottom + dy, this.top + step)];
    return true;
  }

  press(x, y) { [this.left, this.top, this.right, this.bottom] = [x, y, x, y]; }

  drag(x, y) { [this.right, this.bottom] = [x, y]; }

  release() { return Math.abs(this.bottom - this.top) > 2 * step; }

  get at() {
    const [left, right] = [this.left, this.right].map((x) => clamp(x, scan.width)).sort((a, b) => a - b);
    const [top, bottom] = [this.top, this.bottom].map((y) => clamp(y, scan.height)).sort((a, b) => a - b);
    return [left, top, right, bottom];
  }

  get shapes() {
    const [left, top, right, bottom] = this.at;
    const x = (left + right) / 2;
    const table = tableAt(x, top);
    const edge = (y) => (table ? edgeThrough(table, x, y) : [[left, y], [right, y]]);
    return [shape("polygon", [...edge(top), ...edge(bottom).reverse()], "held")];
  }
}

class Cut {
  constructor(outline) {
    const { x, top, bottom } = middleOf(outline);
    const middle = (top + bottom) / 2;
    const between = tableAt(x, middle).rows.map((row) => heightAt(row, x)).filter((y) => y > top + step && y < bottom - step);
    this.at = [x, Math.round(least(between.length ? between : [middle], (y) => Math.abs(y - middle)))];
  }

  key({ key }) {
    const dy = { ArrowUp: -step, ArrowDown: step }[key];
    if (dy) this.at[1] += dy;
    return Boolean(dy);
  }

  hover(x, y) { if (tableAt(x, y)) this.at = [x, y]; }

  press(x, y) { this.hover(x, y); }

  drag(x, y) { this.hover(x, y); }

  release() { return true; }

  get shapes() { return [shape("polyline", edgeThrough(tableAt(...this.at), ...this.at), "held")]; }
}

class Edges {
  constructor(outline) {
    this.take(tables.find(({ index }) => index === Number(outline?.dataset.table)) ?? tables[0]);
  }

  take(table) {
    this.source = table;
    this.table = table.index;
    this.xs = [...table.xs];
    this.held = 0;
  }

  add(x = Math.round((this.xs[this.held] + (this.xs[this.held + 1] ?? this.xs[this.held] + 20 * step)) / 2)) {
    this.xs = [...this.xs, x].sort((a, b) => a - b);
    this.held = this.xs.indexOf(x);
  }

  remove() {
    if (this.xs.length > 2) this.xs.splice(this.held, 1);
    this.held = Math.min(this.held, this.xs.length - 1);
  }

  moveTo(x) {
    const [before, after] = [this.xs[this.held - 1] ?? -2 * step, this.xs[this.held + 1] ?? scan.width + 2 * step];
    this.xs[this.held] = Math.round(Math.min(Math.max(x, before + 2 * step), after - 2 * step));
  }

  key({ key, code, shiftKey }) {
    const way = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (way && shiftKey) this.moveTo(this.xs[this.held] + way * step);
    else if (way) this.held = clamp(this.held + way, this.xs.length - 1);
    else if (key === "Delete" || key === "Backspace") this.remove();
    else if (code === "KeyA") this.add();
    else return false;
    return true;
  }

  edge(x) {
    const { xs, edges } = this.source;
    const nearest = xs.indexOf(least(xs, (own) => Math.abs(own - x)));
    return shifted(edges[nearest], x - xs[nearest], 0);
  }

  // An edge leans, so a point of the scan stands for another place halfway down.
  halfway(x, y) { return Math.round(2 * x - heightAt(this.edge(x).map(([along, level]) => [level, along]), y)); }

  press(x, y) {
    const reach = (GRAB * scan.width) / svg.clientWidth;
    const other = tableAt(x, y);
    if (other && other !== this.source && (x < this.xs[0] - reach || x > this.xs.at(-1) + reach)) {
      this.idle = true;
      if (String(this.xs) === String(this.source.xs)) this.take(other);
      return;
    }
    const at = this.halfway(x, y);
    const nearest = least(this.xs, (own) => Math.abs(own - at));
    this.idle = false;
    if (Math.abs(nearest - at) <= reach) this.held = this.xs.indexOf(nearest);
    else this.add(at);
  }

  drag(x, y) { if (!this.idle) this.moveTo(this.halfway(x, y)); }

  release() { return false; }

  get at() { return this.xs.map((x) => clamp(x, scan.width)); }

  get shapes() { return this.xs.map((x, at) => shape("polyline", this.edge(x), at === this.held ? "held" : "")); }
}

export const TOOLS = { add: Band, split: Cut, columns: Edges };

export function draw(tool) {
  layer?.replaceChildren(...(tool?.shapes ?? []));
}

export function onScan({ clientX, clientY }) {
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(svg.getScreenCTM().inverse());
  return [Math.round(x), Math.round(y)];
}
