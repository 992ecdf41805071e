/* A parish's origins and destinations, as sized points and flow lines. */
"use strict";

(() => {
  const { data, colours, number, lines } = Figures;
  const { home, places, first, last } = data.map;
  const NEAR_SHARE = 0.9; // of the movers, whom the close view takes in
  const NEAR_LEAST_KM = 90;
  const LINE_WIDTHS = [0.6, 1.2, 2, 3.2, 5];
  const PINNED_AT_HOME = 8; // the largest places in Finland are pinned to the edge too, as all abroad are

  const sum = (years, from, to) => Object.entries(years).reduce((total, [year, n]) => total + (year >= from && year <= to ? n : 0), 0);
  const address = (place, direction, { from, to }) =>
    `${data.map.url}&direction=${direction}&place=${place.ids}&year_min=${from}&year_max=${to}`;

  /* The largest count in any span of this length, so that one scale holds while the years play. */
  const peaks = new Map();
  function peak(length) {
    if (!peaks.has(length)) {
      let most = 1;
      for (const years of places.flatMap((place) => [place.in, place.out])) {
        for (let year = first, total = 0; year <= last; year++) {
          total += (years[year] || 0) - (years[year - length - 1] || 0);
          most = Math.max(most, total);
        }
      }
      peaks.set(length, most);
    }
    return peaks.get(length);
  }

  function near() {
    const away = (place) => Math.hypot(place.x - home.x, place.y - home.y);
    const size = (place) => sum(place.in, first, last) + sum(place.out, first, last);
    const inFinland = places.filter((place) => !place.abroad).sort((a, b) => away(a) - away(b));
    let left = NEAR_SHARE * inFinland.reduce((total, place) => total + size(place), 0);
    const taken = inFinland.filter((place) => (left -= size(place)) + size(place) > 0);
    const corners = [-1, 1].map((sign) => [home.x + sign * NEAR_LEAST_KM, home.y + sign * NEAR_LEAST_KM]);
    return Atlas.bounds([...corners, ...taken.map((place) => [place.x, place.y])], 25);
  }

  const statesIn = (direction, span) => Object.entries(data.map.states[direction]).filter(([year]) => year >= span.from && year <= span.to);

  function caption(direction, span, total) {
    const states = statesIn(direction, span);
    const doubts = [...new Set(states.map(([, state]) => state))].filter((state) => state !== "read").map((state) => {
      const years = states.filter((entry) => entry[1] === state).length;
      return data.states[state] + (states.length > 1 ? ` (${years}/${states.length})` : "");
    });
    const said = total ? `${data.unit}: ${number(total)}` : !doubts.length && data.words.nothing;
    return `<b>${Atlas.spanText(span)}</b><br>${lines(said, ...doubts)}`;
  }

  function sizeKey(sheet, most, radius, colour) {
    const round = (value) => Number(value.toPrecision(1)) || 1;
    const sizes = [...new Set([most * 0.8, most / 5, most / 30].map((value) => round(Math.max(Math.floor(value), 1))))];
    let left = 12;
    const spots = sizes.map((value) => {
      const room = Math.max(2 * radius(value), 7 * number(value).length) + 8;
      left += room;
      return { ...sheet.at(left - room / 2, 26 + radius(value)), size: 2 * radius(value), text: number(value) };
    });
    sheet.claim(left / 2 - sheet.width / 2, 35 - sheet.height / 2, left, 70);
    const top = 32 + 2 * radius(sizes[0]);
    const corners = [[6, 6], [left + 4, 6], [left + 4, top], [6, top]].map((corner) => Object.values(sheet.at(...corner)));
    return [Atlas.shape([corners], "rgba(255,254,251,.9)", colour, 0), {
      ...Atlas.silent, ...Atlas.columns(spots, "x", "y", "text"), mode: "markers+text", textposition: "bottom center",
      textfont: { size: 11, color: colours.muted },
      marker: { size: spots.map((spot) => spot.size), color: "rgba(255,254,251,.7)", opacity: 1, line: { color: colour, width: 1 } },
    }];
  }

  function drawOne(sheet, direction, span, base) {
    const most = peak(span.to - span.from);
    // Far out, the largest points shrink, or they would hide the parishes next to them.
    const largest = Math.min(Math.max(22 / sheet.km, 12), sheet.width / 24, 22);
    const radius = (value) => Math.max(largest * Math.sqrt(value / most), 2.2);
    const colour = colours[direction];
    const spots = places
      .map((place) => ({ ...place, value: sum(place[direction], span.from, span.to) }))
      .filter((place) => place.value)
      .sort((a, b) => b.value - a.value)
      .map((place, rank) => (place.abroad || rank < PINNED_AT_HOME ? sheet.pin(place) : place))
      .map((place) => ({
        ...place,
        radius: Math.max(radius(place.value), place.beyond ? 4 : 0),
        customdata: address(place, direction, span),
        hovertext: lines(
          direction === "in" ? `${place.name} → ${home.name}` : `${home.name} → ${place.name}`,
          `${data.unit}: ${number(place.value)}`, place.beyond && data.words.beyond, place.symbolic && data.words.symbolic),
      }));
    const arcs = spots.map((spot) => (direction === "in" ? sheet.arc(spot, home) : sheet.arc(home, spot)));
    const widthOf = (spot) => Math.min(Math.floor(Math.sqrt(spot.value / most) * LINE_WIDTHS.length), LINE_WIDTHS.length - 1);
    const flows = LINE_WIDTHS.map((width, at) => ({
      ...Atlas.silent, ...Atlas.path(arcs.filter((_, index) => widthOf(spots[index]) === at)),
      mode: "lines", line: { color: colour, width }, opacity: at ? 0.5 : 0.28,
    }));
    const covers = (spot, [x, y]) => Math.hypot(x - spot.x, y - spot.y) / sheet.km < spot.radius + 5;
    const obstacles = [{ ...home, radius: 14 }, ...spots];
    const hits = arcs.slice(0, 150).flatMap((arc, at) =>
      arc.filter((point) => !obstacles.some((spot) => covers(spot, point))).map(([x, y]) => ({ ...spots[at], x, y })));
    const total = spots.reduce((all, spot) => all + spot.value, 0);
    const layout = sheet.layout(caption(direction, span, total));
    const named = [...spots.slice(0, 10), ...spots.slice(10).filter((spot) => spot.beyond), ...spots.slice(10).filter((spot) => !spot.beyond)];
    const keys = [...sizeKey(sheet, most, radius, colour), sheet.scaleBar()];
    layout.annotations.push(...sheet.labels([{ ...home, radius: 7, bold: true }, ...named], Math.round(sheet.width / 20)));
    return [[
      ...base.land, base.lakes, ...flows, Atlas.hitPoints(hits),
      {
        ...Atlas.columns(spots, "x", "y", "customdata", "hovertext"), name: "places", mode: "markers", hoverinfo: "text", showlegend: false,
        marker: {
          size: spots.map((spot) => 2 * spot.radius), symbol: spots.map((spot) => (spot.beyond ? "diamond" : "circle")),
          color: colour, opacity: 0.82, line: { color: colours.sheet, width: 0.8 },
        },
      },
      { ...Atlas.silent, x: [home.x], y: [home.y], mode: "markers", marker: { symbol: "star", size: 15, color: colours.ink, line: { color: colours.sheet, width: 1 } } },
      ...keys,
    ], layout];
  }

  function draw(sheets, span, base) {
    // No move is a zero only where every year was read in full.
    const nothing = ["in", "out"].map((direction) => (statesIn(direction, span).every(([, state]) => state === "read") ? 0 : null));
    const rows = places
      .map((place) => ({ place, values: ["in", "out"].map((direction) => sum(place[direction], span.from, span.to)) }))
      .filter(({ values }) => values[0] + values[1])
      .sort((a, b) => b.values[0] + b.values[1] - a.values[0] - a.values[1] || a.place.name.localeCompare(b.place.name, data.language));
    Figures.fillTable(document.getElementById("map-table"), rows.map(({ place, values }) =>
      [place.name, ...["in", "out"].map((direction, at) => [values[at] || nothing[at], values[at] && address(place, direction, span)])]));
    return [drawOne(sheets[0], "in", span, base), drawOne(sheets[1], "out", span, base)];
  }

  Atlas.open({ near, draw });
})();
