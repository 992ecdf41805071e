/* Net migration by parish, and the largest corridors, for a province or the country. */
"use strict";

(() => {
  const { data, colours, number, signed, lines, plain } = Figures;
  // From loss to gain. The ends differ in lightness from the middle, and in hue from each other, for all eyes.
  const SHADES = ["#9c3d10", "#dc8449", "#f5cda8", "#f1efe9", "#b4d3e0", "#5b9cbb", "#17506d"];
  const TOP_SHADE_FROM = 0.95; // of the parishes, by the size of their gain or loss
  const WIDEST_LINE = 7;
  const root = document.getElementById("maps");
  const frames = new Map([[Atlas.spanText({ from: +root.dataset.from, to: +root.dataset.to }), data.map.frame]]);
  let outlines;

  const NO_FIGURE = "#cfcac0";
  const INDIRECT_OPACITY = 0.6;

  const net = (place) => place.net;
  const doubt = ({ state }) => state !== "read" && data.states[state];

  async function frameOf(span) {
    const key = Atlas.spanText(span);
    if (!frames.has(key)) frames.set(key, await Atlas.load(`${data.map.frames}&year_min=${span.from}&year_max=${span.to}`));
    return frames.get(key);
  }

  /* Taken from the first frame of each length, so that shades and widths keep their meaning while the years play. */
  const scales = new Map();
  function scaleOf(frame, length) {
    if (scales.has(length)) return scales.get(length);
    const sizes = frame.places.map((place) => Math.abs(net(place))).filter(Boolean).sort((a, b) => a - b);
    const steps = [1, 10, 100, 1000, 10000, 100000].flatMap((power) => [power, 2 * power, 5 * power]);
    const below = (wanted, least) => Math.max(steps.findLast((step) => step <= wanted) || 0, least);
    const top = below(sizes[Math.floor(TOP_SHADE_FROM * sizes.length)] || 1, 5);
    const middle = below(top / 2.5, 2);
    const breaks = [below(middle / 4, 1), middle, top];
    const scale = { breaks, widest: frame.corridors[0]?.value || 1 };
    if (sizes.length) scales.set(length, scale);
    return scale;
  }

  function shadeKey([a, b, c]) {
    const between = (low, high) => (low === high ? signed(low) : `${signed(low)} … ${signed(high)}`);
    const names = [`≤ ${signed(-c)}`, between(1 - c, -b), between(1 - b, -a), between(1 - a, a - 1), between(a, b - 1), between(b, c - 1), `≥ ${signed(c)}`];
    const entry = (name, color) => ({
      name, x: [null], y: [null], mode: "markers", marker: { symbol: "square", size: 12, color, line: { width: 0.5, color: "#8a8170" } },
    });
    return [...names.map((name, at) => entry(name, SHADES[at])).reverse(), entry(data.words.noFigure, NO_FIGURE)];
  }

  function netMap(sheet, frame, span, base, { breaks }) {
    const shade = (place) => net(place) === null ? NO_FIGURE : SHADES[3 + Math.sign(net(place)) * breaks.filter((limit) => Math.abs(net(place)) >= limit).length];
    const address = (place) => `${frame.placesUrl}&either_end=${place.ids}`;
    const said = (place, name, format) => `${data.words[name]}: ${place[name] === null ? "–" : format(place[name])}`;
    const told = (place) => lines(
      place.name, said(place, "net", signed), said(place, "in", number), said(place, "out", number),
      doubt(place), place.beyond && data.words.beyond, place.symbolic && data.words.symbolic);
    const ringsOf = (ids) => ids.flatMap((id) => outlines[id] || []);
    const extent = (place) => (({ width, height }) => width * height)(Atlas.bounds(ringsOf(place.ids).flat(), 0));
    // A town lies inside its neighbour's boundary, so the small are drawn last.
    const areas = frame.places.filter((place) => ringsOf(place.ids).length).map((place) => [extent(place), place])
      .sort((a, b) => b[0] - a[0]).map(([, place]) => ({
        ...Atlas.shape(ringsOf(place.ids), shade(place), "rgba(90,95,96,.35)", 0.4),
        opacity: place.read ? 1 : INDIRECT_OPACITY, hoveron: "fills", hoverinfo: "text", text: told(place), meta: address(place),
      }));
    const abroad = frame.places.filter((place) => place.abroad).map((place) => sheet.pin(place))
      .map((place) => ({ ...place, radius: 5, customdata: address(place), hovertext: told(place) }));
    const layout = sheet.layout(`<b>${Atlas.spanText(span)}</b><br>${plain(data.unit)}`, SHADES.length + 2);
    const largest = [...frame.places.filter((place) => !place.abroad).map((place) => ({ ...place, radius: 0 })), ...abroad]
      .filter(net).sort((a, b) => Math.abs(net(b)) - Math.abs(net(a)));
    const scaleBar = sheet.scaleBar();
    layout.annotations.push(...sheet.labels(largest.slice(0, 10), 10));
    // While they are the few, the parishes whose figures rest on their own books are marked.
    const read = frame.places.filter((place) => place.read);
    const ownBooks = 2 * read.length > frame.places.length ? [] : [{
      ...Atlas.path(ringsOf(read.flatMap((place) => place.ids))), name: data.words.ownBooks, mode: "lines", hoverinfo: "skip", line: { color: colours.ink, width: 1.5 },
    }];
    return [[
      ...base.land, base.lakes, { ...Atlas.path(ringsOf(data.map.inside)), ...Atlas.silent, mode: "lines", line: { color: "#e3ddcd", width: 0.5 } },
      ...areas, { ...base.land[1], fill: "none", line: { color: "#7d8583", width: 0.7 } }, ...ownBooks,
      {
        ...Atlas.columns(abroad, "x", "y", "customdata", "hovertext"), mode: "markers", hoverinfo: "text", showlegend: false,
        marker: { size: 8, symbol: abroad.map((place) => (place.beyond ? "diamond" : "circle")), color: abroad.map(shade), line: { color: colours.muted, width: 0.7 } },
      },
      ...shadeKey(breaks), scaleBar,
    ], layout];
  }

  const corridorAddress = (frame, { from, to }) => `${frame.url}&origin=${from.ids}&destination=${to.ids}`;

  function corridorMap(sheet, frame, span, base, { widest }) {
    const width = (value) => Math.max(WIDEST_LINE * Math.min(value / widest, 1.6), 0.8);
    const ends = new Map();
    const hits = [];
    const arrows = frame.corridors.map((corridor) => {
      const [from, to] = [sheet.pin(corridor.from), sheet.pin(corridor.to)];
      for (const end of [from, to]) if (!ends.has(end.name)) ends.set(end.name, { ...end, radius: 3 });
      const arc = sheet.arc(from, to, 3);
      const customdata = corridorAddress(frame, corridor);
      const hovertext = lines(`${from.name} → ${to.name}`, `${data.unit}: ${number(corridor.value)}`, doubt(corridor));
      hits.push(...arc.slice(1, -1).map(([x, y]) => ({ x, y, customdata, hovertext })));
      const head = Math.min(7 + 1.4 * width(corridor.value), Math.hypot(to.x - from.x, to.y - from.y) / sheet.km / 2);
      return {
        ...Atlas.silent, x: arc.map((point) => point[0]), y: arc.map((point) => point[1]), mode: "lines+markers", opacity: 0.72,
        line: { color: "#17323f", width: width(corridor.value), backoff: 0 },
        marker: { symbol: "arrow", angleref: "previous", opacity: 1, line: { width: 0 }, color: "#17323f", size: arc.map((_, at) => (at === arc.length - 1 ? head : 0)) },
      };
    });
    const key = [...new Set([0.5, 0.15].map((share) => Number(Math.max(widest * share, 1).toPrecision(1))))].map((value) => ({
      name: number(value), x: [null], y: [null], mode: "lines", line: { color: "#17323f", width: width(value) }, opacity: 0.72,
    }));
    const places = [...ends.values()];
    const layout = sheet.layout(`<b>${Atlas.spanText(span)}</b><br>${plain(arrows.length ? data.unit : data.words.nothing)}`, key.length);
    const scaleBar = sheet.scaleBar();
    layout.annotations.push(...sheet.labels(places, 24));
    return [[
      ...base.land, base.lakes, ...arrows.reverse(), { ...Atlas.hitPoints(hits), name: "corridors" },
      {
        ...Atlas.silent, ...Atlas.columns(places, "x", "y"), mode: "markers",
        marker: { size: places.map((place) => (place.beyond ? 8 : 5)), opacity: 1, symbol: places.map((place) => (place.beyond ? "diamond" : "circle")), color: colours.out, line: { color: colours.sheet, width: 0.7 } },
      },
      ...key, scaleBar,
    ], layout];
  }

  async function draw(sheets, span, base) {
    const frame = await frameOf(span);
    const scale = scaleOf(frame, span.to - span.from);
    const address = (filter, place) => `${frame.placesUrl}&${filter}=${place.ids}`;
    const cell = (value, filter, place) => [value, value && address(filter, place)];
    Figures.fillTable(document.getElementById("map-table"), frame.places.map((place) =>
      [place.name, cell(place.in, "destination", place), cell(place.out, "origin", place), [net(place), address("either_end", place), doubt(place)]]));
    Figures.fillTable(document.getElementById("corridors-table"), frame.corridors.map((corridor) =>
      [`${corridor.from.name} → ${corridor.to.name}`, [corridor.value, corridorAddress(frame, corridor), doubt(corridor)]]));
    root.querySelector(".coverage span").textContent = frame.coverage;
    return [netMap(sheets[0], frame, span, base, scale), corridorMap(sheets[1], frame, span, base, scale)];
  }

  /* A province; or, of the whole country, the part that has moves. */
  function near() {
    const { places, corridors } = data.map.frame;
    const ids = data.id === "finland" ? [...places.filter((place) => place.read), ...corridors.flatMap((c) => [c.from, c.to])].flatMap((place) => place.ids) : data.map.inside;
    const points = ids.flatMap((id) => outlines[id] || []).flat();
    return points.length ? Atlas.bounds(points, 40) : null;
  }

  Atlas.open({ ready: Atlas.load(data.map.outlines).then((loaded) => (outlines = loaded)), near, draw });
})();
