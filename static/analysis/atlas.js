/* A pair of maps that share a view and a span of years. Places come in kilometres on a plane. */
"use strict";

const Atlas = (() => {
  const { data, colours, plain } = Figures;
  const WATER = "#dbe7ea";
  const EDGE_PX = 26; // where places beyond the map are pinned
  const SMALL_RADIUS_PX = 4.5;
  const FRAME_MS = 800;
  const HIT_STEP_PX = 9;
  const KEY_BELOW_PX = 480; // a narrower map has its key under it, where it hides no parish
  const VIEW_KM = { least: 15, most: 20000 };
  const LABEL_FONT = `12px ${Figures.font.family}`;
  const ruler = document.createElement("canvas").getContext("2d");

  const path = (rings) => ({
    x: rings.flatMap((ring) => [...ring.map((point) => point[0]), null]),
    y: rings.flatMap((ring) => [...ring.map((point) => point[1]), null]),
  });
  const silent = { hoverinfo: "skip", showlegend: false };
  const shape = (rings, fillcolor, color, width) => ({ ...path(rings), ...silent, mode: "lines", fill: "toself", fillcolor, line: { color, width } });

  function bounds(points, padding) {
    const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
    const [west, east, south, north] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
    return { x: (west + east) / 2, y: (south + north) / 2, width: east - west + 2 * padding, height: north - south + 2 * padding };
  }

  /* One drawing of one map. `km` is kilometres a pixel. */
  class Sheet {
    constructor({ width, height }, view) {
      Object.assign(this, { width, height, x: view.x, y: view.y, km: Math.max(view.width / width, view.height / height) });
      this.taken = [];
      this.keyBelow = width < KEY_BELOW_PX;
    }

    at(left, up) {
      return { x: this.x + (left - this.width / 2) * this.km, y: this.y + (up - this.height / 2) * this.km };
    }

    /* A place beyond the map is pulled in to its edge, along the line from the middle. */
    pin(place) {
      const [dx, dy] = [place.x - this.x, place.y - this.y];
      const over = (edge) => Math.max(Math.abs(dx) / (this.width / 2 - edge), Math.abs(dy) / (this.height / 2 - edge)) / this.km;
      if (over(6) <= 1) return place;
      return { ...place, x: this.x + dx / over(EDGE_PX), y: this.y + dy / over(EDGE_PX), beyond: true };
    }

    /* Bends to the right of its direction, so that the two ways between two places stay apart. */
    arc(from, to, gapPx = 0) {
      const [dx, dy] = [to.x - from.x, to.y - from.y];
      const length = Math.hypot(dx, dy) / this.km || 1;
      const steps = Math.min(Math.max(Math.ceil(length / HIT_STEP_PX), 6), 60);
      const end = Math.max(1 - gapPx / length, 0.5);
      return Array.from({ length: steps + 1 }, (_, step) => {
        const t = (end * step) / steps;
        const bend = 0.36 * t * (1 - t);
        return [from.x + t * dx + bend * dy, from.y + t * dy - bend * dx];
      });
    }

    /* Boxes are in pixels from the middle. A soft one may be covered by a name that has no other room. */
    claim(x, y, width, height, soft = false) {
      this.taken.push({ x, y, width, height, soft });
    }

    isFree(x, y, width, height, overSoft) {
      const clear = (box) => Math.abs(box.x - x) * 2 > box.width + width || Math.abs(box.y - y) * 2 > box.height + height;
      return Math.abs(x) + width / 2 < this.width / 2 && Math.abs(y) + height / 2 < this.height / 2 &&
        this.taken.every((box) => clear(box) || (overSoft && box.soft));
    }

    /* Annotations that name places in order of importance, each on the first side that has room. */
    labels(places, most) {
      const pixels = (place) => [(place.x - this.x) / this.km, (place.y - this.y) / this.km];
      const isSmall = (place) => place.radius < SMALL_RADIUS_PX && !place.beyond;
      for (const place of places.filter((one) => one.radius)) {
        this.claim(...pixels(place), 1.6 * place.radius, 1.6 * place.radius, isSmall(place));
      }
      return places.slice(0, most).flatMap((place) => {
        const [x, y] = pixels(place);
        ruler.font = `${place.bold ? "bold " : ""}${LABEL_FONT}`;
        // With a little to spare, since a saved map is set in a wider font.
        const [width, height, gap] = [1.1 * ruler.measureText(place.label).width + 2, 16, place.radius + 2];
        const [across, up] = [gap + width / 2 + 1, gap + height / 2];
        // An area, which has no radius, is named at its centre.
        const outwards = place.x < places[0].x ? -across : across;
        const sides = place.radius ? [[outwards, 0], [-outwards, 0], [0, up], [0, -up]] : [[0, 0], [0, height], [0, -height]];
        const corners = place.radius ? [[1, -1], [-1, -1], [1, 1], [-1, 1]].map(([h, v]) => [h * (across - 2), v * (up + 5)]) : [];
        const room = (offsets, overSoft) => offsets.find(([dx, dy]) => this.isFree(x + dx, y + dy, width, height, overSoft));
        const beside = room(sides, false) || (!isSmall(place) && room(sides, true)) || (place.bold && (room(corners, true) || sides[2]));
        const offset = beside || (!isSmall(place) && room(corners, true));
        if (!offset) return [];
        this.claim(x + offset[0], y + offset[1], width, height);
        const tag = place.bold ? "b" : place.beyond ? "i" : "span";
        const leader = { ax: offset[0], ay: -offset[1], arrowhead: 0, arrowwidth: 0.8, arrowcolor: colours.ink, standoff: place.radius / 2 };
        return [{
          x: place.x, y: place.y, text: `<${tag}>${plain(place.label)}</${tag}>`, xanchor: "center", yanchor: "middle",
          font: { size: 12 }, bgcolor: "rgba(255,254,251,.72)", borderpad: 0, borderwidth: 0,
          ...(beside ? { showarrow: false, xshift: offset[0], yshift: offset[1] } : leader),
        }];
      });
    }

    scaleBar() {
      const length = [1000, 500, 200, 100, 50, 20, 10, 5].find((km) => km / this.km < this.width / 4) || 1;
      const { x, y } = this.at(this.width - 14, 14);
      this.claim(this.width / 2 - 14 - length / this.km / 2, 22 - this.height / 2, length / this.km, 26);
      return {
        ...silent, mode: "lines+text", x: [x - length, x - length / 2, x], y: [y, y, y], text: ["", `${length} km`, ""],
        textposition: "top center", textfont: { size: 11, color: colours.muted }, line: { color: colours.muted, width: 2 },
      };
    }

    /* `keyRows` is the number of entries in its key. */
    layout(caption, keyRows = 0) {
      const range = (middle, pixels) => ({ visible: false, range: [middle - (pixels * this.km) / 2, middle + (pixels * this.km) / 2] });
      // On the right, since America is pinned at the top left.
      const rows = caption.split("<br>").map((row) => row.replace(/<[^>]*>/g, ""));
      ruler.font = LABEL_FONT;
      const [across, down] = [Math.max(...rows.map((row) => ruler.measureText(row).width)) + 22, 16 * rows.length + 20];
      this.claim((this.width - across) / 2, (this.height - down) / 2, across, down);
      const keyHeight = this.keyBelow ? 0 : 19 * keyRows + 10;
      if (keyRows && keyHeight) this.claim(this.width / 2 - 75, (this.height - keyHeight) / 2 - 52, 150, keyHeight);
      return Figures.layout({
        width: this.width, height: this.height, margin: { t: 0, r: 0, b: 0, l: 0 }, plot_bgcolor: WATER, hoverdistance: 8,
        dragmode: "pan", showlegend: !this.keyBelow,
        xaxis: range(this.x, this.width), yaxis: range(this.y, this.height),
        legend: { x: 1 - 6 / this.width, xanchor: "right", y: 1 - 52 / this.height, yanchor: "top", bgcolor: "rgba(255,254,251,.88)", font: { size: 11 }, itemclick: false, itemdoubleclick: false },
        annotations: [{
          text: caption, xref: "paper", yref: "paper", x: 1, y: 1, xshift: -6, yshift: -6, xanchor: "right", yanchor: "top", align: "right",
          showarrow: false, font: { size: 12 }, bgcolor: "rgba(255,254,251,.88)", borderpad: 5,
        }],
      });
    }
  }

  const columns = (rows, ...names) => Object.fromEntries(names.map((name) => [name, rows.map((row) => row[name])]));
  const spanText = ({ from, to }) => (from === to ? `${from}` : `${from}–${to}`);

  /* Plotly finds points, not lines, under the pointer: so a line is also a row of unseen points. */
  function hitPoints(points) {
    return { ...columns(points, "x", "y", "customdata", "hovertext"), mode: "markers", marker: { size: 6, opacity: 0 }, hoverinfo: "text", showlegend: false };
  }

  /* The key of a narrow map, from the traces that a wide one has in its legend. */
  function fillKey(list, traces) {
    list.replaceChildren(...traces.filter((trace) => trace.showlegend !== false && trace.name).map(({ name, marker, line }) => {
      const swatch = document.createElement("i");
      Object.assign(swatch.style, marker ? { background: marker.color } : { background: line.color, height: `${line.width}px`, border: 0 });
      const entry = document.createElement("li");
      entry.append(swatch, name);
      return entry;
    }));
  }

  /* Plotly drags with one finger but cannot pinch. Calls `zoom` with the change in scale when the fingers lift. */
  function onPinch(plot, zoom) {
    const apart = ([a, b]) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
    let first = null, last = null;
    plot.addEventListener("touchstart", ({ touches }) => touches.length === 2 && (first = last = apart(touches)), { capture: true, passive: true });
    plot.addEventListener("touchmove", (event) => {
      if (!first || event.touches.length !== 2) return;
      event.stopPropagation();
      last = apart(event.touches);
    }, { capture: true, passive: true });
    plot.addEventListener("touchend", () => {
      if (first && last) zoom(first / last);
      first = null;
    }, { capture: true });
  }

  async function load(source) {
    if (typeof source !== "string") return source;
    const response = await fetch(source);
    if (!response.ok) throw new Error(`${source}: ${response.status}`);
    return response.json();
  }

  function yearControls(root, span, show) {
    const { first, last } = data.map;
    const [fromInput, toInput] = root.querySelectorAll("input[type=range]");
    const button = root.querySelector("[data-play]");
    let playing = null;

    function set(from, to) {
      Object.assign(span, { from, to });
      [fromInput.value, toInput.value] = [from, to];
      root.querySelector("output").value = spanText(span);
      for (const [name, year] of Object.entries(span)) root.style.setProperty(`--${name}`, (year - first) / (last - first || 1));
    }
    function choose(from, to) {
      set(from, to);
      Figures.remember({ map_from: from === first ? null : from, map_to: to === last ? null : to });
      return show();
    }
    function stop() {
      playing = null;
      button.textContent = data.words.play;
    }
    /* Slides the chosen span through the years; from all the years, shows one at a time. */
    async function play() {
      const mine = (playing = {});
      button.textContent = data.words.pause;
      const length = span.to - span.from === last - first ? 0 : span.to - span.from;
      for (let from = span.to === last ? first : span.from + 1; playing === mine && from + length <= last; from++) {
        await Promise.all([choose(from, from + length), new Promise((resolve) => setTimeout(resolve, FRAME_MS))]);
      }
      if (playing === mine) stop();
    }

    fromInput.addEventListener("input", () => (stop(), choose(+fromInput.value, Math.max(+fromInput.value, span.to))));
    toInput.addEventListener("input", () => (stop(), choose(Math.min(+toInput.value, span.from), +toInput.value)));
    button.addEventListener("click", () => (playing ? stop() : play()));
    root.querySelector("[data-all-years]").addEventListener("click", () => (stop(), choose(first, last)));
    set(span.from, span.to);
  }

  /* `maps` gives `near(span)`, the close view, and `draw(sheets, span, base)`, each map's traces and caption. */
  async function open(maps) {
    const root = document.getElementById("maps");
    const plots = [...root.querySelectorAll(".plot")];
    const span = { from: +root.dataset.from, to: +root.dataset.to };
    const fail = (failed) => (root.querySelector("[data-failure]").hidden = !failed);
    let basemap;
    try {
      [basemap] = await Promise.all([load(data.basemap), maps.ready, document.fonts.ready]);
    } catch {
      return fail(true);
    }
    const base = {
      land: [shape(basemap.abroad, "#ebe8e0", "#c5c9c4", 0.5), shape(basemap.finland, colours.sheet, "#9aa3a1", 0.7)],
      lakes: shape(basemap.lakes, WATER, "#bccfd4", 0.4),
    };
    const country = bounds(basemap.finland.flat(), 45);
    const views = { country, near: maps.near() || country };
    const [x, y, width, height] = data.map.view?.split(",").map(Number) ?? [];
    let view = data.map.view ? { x, y, width, height } : { ...views[data.map.zoom] };

    async function draw() {
      const sheets = plots.map((plot) => new Sheet(plot.getBoundingClientRect(), view));
      const drawn = await maps.draw(sheets, { ...span }, base);
      plots.forEach((plot, at) => fillKey(plot.nextElementSibling, sheets[at].keyBelow ? drawn[at][0] : []));
      await Promise.all(plots.map((plot, at) => Plotly.react(plot, ...drawn[at], { ...Figures.config, responsive: false })));
    }
    // A drawing takes longer than a slider's step, so the steps in between are skipped.
    let drawing = null, stale = false;
    function show() {
      stale = true;
      drawing ??= (async () => {
        while (stale) {
          stale = false;
          const shown = spanText(span);
          await draw().then(() => (fail(false), (root.dataset.shown = shown)), (error) => (fail(true), console.error(error)));
        }
        drawing = null;
      })();
      return drawing;
    }

    const controls = root.querySelector(".map-controls");
    controls.hidden = false;
    yearControls(controls, span, show);
    const pressZoom = (name) => controls.querySelectorAll("[data-view]").forEach((b) => b.setAttribute("aria-pressed", b.dataset.view === name));
    function move({ x = view.x, y = view.y, scale = 1 }) {
      const sizes = [view.width, view.height];
      const allowed = Math.min(Math.max(scale, VIEW_KM.least / Math.min(...sizes)), VIEW_KM.most / Math.max(...sizes));
      const within = (km) => Math.min(Math.max(km, -VIEW_KM.most), VIEW_KM.most);
      view = { x: within(x), y: within(y), width: view.width * allowed, height: view.height * allowed };
      pressZoom(null);
      Figures.remember({ map_view: [view.x, view.y, view.width, view.height].map(Math.round).join(), zoom: null });
      show();
    }
    controls.addEventListener("click", ({ target: { dataset } }) => {
      if (dataset.scale) move({ scale: +dataset.scale });
      if (!dataset.view) return;
      view = { ...views[dataset.view] };
      pressZoom(dataset.view);
      Figures.remember({ zoom: dataset.view === "near" ? null : dataset.view, map_view: null });
      show();
    });
    pressZoom(data.map.view ? null : data.map.zoom);
    await show();
    plots.forEach((plot, at) => {
      if (!plot.on) return;
      Figures.linkToRecords(plot);
      const toSave = async (width) => {
        const height = (plot.clientHeight * width) / plot.clientWidth;
        const [traces, layout] = (await maps.draw(plots.map(() => new Sheet({ width, height }, view)), { ...span }, base))[at];
        return { traces, layout, height };
      };
      Figures.offerDownloads(plot.closest("figure"), toSave, { span: () => spanText(span), unit: data.unit, source: data.map.source });
      onPinch(plot, (scale) => move({ scale }));
      plot.on("plotly_relayout", (change) => {
        const middle = (axis) => (plot.layout[axis].range[0] + plot.layout[axis].range[1]) / 2;
        if ("xaxis.range[0]" in change || "yaxis.range[0]" in change) move({ x: middle("xaxis"), y: middle("yaxis") });
      });
    });
    let across = root.clientWidth;
    new ResizeObserver(() => across !== root.clientWidth && (across = root.clientWidth) && show()).observe(root);
  }

  return { open, load, bounds, path, shape, silent, columns, spanText, hitPoints };
})();
