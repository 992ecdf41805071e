/* Draws the charts that analysis/study/charts.py describes. */
"use strict";

(() => {
  const { data, colours, number, plain, lines } = Figures;
  const SYMBOLS = ["circle", "square", "diamond", "triangle-up", "triangle-down", "star"];
  const NARROW = 480; // pixels, under which labels take two lines
  // A year without a figure is shaded from top to bottom, so that it cannot be taken for a zero.
  const GAPS = {
    no_book: { color: colours.sheet, pattern: { shape: "x", fgcolor: "#d3cbb8", bgcolor: colours.sheet, size: 7, solidity: 0.2 } },
    unread: { color: "#f3f0e8", pattern: { shape: ".", fgcolor: "#9a927f", bgcolor: "#f3f0e8", size: 5, solidity: 0.15 } },
    empty: { color: "#f3f0e8", pattern: { shape: "-", fgcolor: "#c9c1ae", bgcolor: "#f3f0e8", size: 5, solidity: 0.2 } },
    merged: { color: colours.flag },
    swollen: { color: "#faecc4" },
  };
  // The bar of a year that is not read in full is hatched. Where such a year has no bar, it is a gap too.
  const HATCHES = { partial: "/", indirect: "." };
  const NOTHING_SEEN = { color: "#f6f3ec" };
  const SHARE_COLOURS = ["#17506d", "#5b9cbb", "#dc8449", "#cfcac0"]; // apart in lightness too
  const LEAST_PLOT_PX = 66; // Plotly takes the room for a lower plot from its axis
  const LEGEND_ROW_PX = 19;

  const axis = (more) => ({ fixedrange: true, automargin: true, gridcolor: colours.grid, zeroline: false, ...more });
  const titled = (text) => ({ title: { text: lines(...Figures.wrap(text, 34)), font: { size: 12, color: colours.muted }, standoff: 8 } });
  const counted = (chart, largest, more) =>
    axis({ ...titled(chart.unit), tickformat: ",~r", ticklabelstandoff: 4, rangemode: "tozero", nticks: 6, tickmode: largest < 5 && Number.isInteger(largest) ? "linear" : "auto", dtick: 1, ...more });
  const baseline = { showgrid: false, showline: true, linecolor: "#8a8170", ticks: "outside", ticklen: 3, tickcolor: "#8a8170" };
  const values = (series) => series.marks.map((mark) => mark.value);
  const largest = (chart) => Math.max(chart.top || 0, ...chart.series.flatMap(values).map(Math.abs));

  function marks(chart, series) {
    return {
      name: plain(series.name),
      customdata: series.marks.map((mark) => mark.url || ""),
      hoverinfo: "text",
      hovertext: series.marks.map((mark, at) =>
        lines(`${series.name}, ${chart.categories[at]}`, mark.value !== null && `${chart.unit}: ${number(mark.value)}`, mark.note)),
    };
  }

  function yearAxis(chart, width) {
    const years = chart.categories.map(Number);
    const dtick = [1, 2, 5, 10, 20, 50].find((step) => (years.length / step) * 42 < width - 60) || 100;
    return axis({ ...baseline, tickformat: "d", dtick, tick0: 1900, tickangle: 0, range: [years[0] - 0.6, years.at(-1) + 0.6] });
  }

  function years(chart, width) {
    const [series] = chart.series;
    const x = chart.categories.map(Number);
    const ends = [x[0] - 0.6, x.at(-1) + 0.6];
    const inState = (state) => x.filter((_, at) => series.marks[at].state === state);
    const colour = (mark) => colours[series.role === "net" && mark.value < 0 ? "out" : series.role];
    const hatch = (color) => ({ bgcolor: colours.sheet, fgcolor: color, fgopacity: 1, size: 5, solidity: 0.45 });
    const traces = Object.entries(GAPS).filter(([state]) => inState(state).length).map(([state, marker]) => ({
      type: "bar", name: data.states[state], x: inState(state), y: inState(state).map(() => 1), width: 1,
      marker: { ...marker, line: { width: 0 } },
      hoverinfo: state === "swollen" ? "skip" : "text",
      hovertext: inState(state).map((year) => lines(String(year), data.states[state])),
    }));
    const unseen = x.filter((_, at) => series.marks[at].value === null && series.marks[at].state in HATCHES);
    if (unseen.length) {
      traces.push({
        type: "bar", name: data.words.noFigure, x: unseen, y: unseen.map(() => 1), width: 1, marker: NOTHING_SEEN, hoverinfo: "text",
        hovertext: unseen.map((year) => lines(String(year), series.marks[year - x[0]].note)),
      });
    }
    const front = { yaxis: "y2", showlegend: false };
    const { mean, deviation } = series;
    const hasMean = mean !== undefined;
    if (hasMean) {
      const low = series.role === "net" ? mean - deviation : Math.max(mean - deviation, 0);
      traces.push({
        ...front, x: [...ends, ...ends.toReversed()], y: [low, low, mean + deviation, mean + deviation],
        mode: "none", fill: "toself", fillcolor: "rgba(29,37,41,.08)", hoverinfo: "skip", zorder: -1,
      });
    }
    const fills = series.marks.map(colour);
    traces.push({
      ...front, ...marks(chart, series), type: "bar", x, y: values(series), width: x.length > 60 ? 0.86 : 0.74,
      marker: {
        color: fills, line: { width: series.marks.map((mark) => (mark.state in HATCHES ? 1 : 0)), color: fills },
        pattern: { ...hatch(fills), shape: series.marks.map((mark) => HATCHES[mark.state] || "") },
      },
    });
    // A true zero is a dash on the axis, which can be clicked like a bar.
    traces.push({
      ...front, ...marks(chart, series), x, y: values(series).map((value) => (value === 0 ? 0 : null)), mode: "markers", cliponaxis: false,
      marker: { symbol: "line-ew", size: Math.min(width / x.length / 3, 16), line: { width: 3, color: colours.ink } },
    });
    for (const [state, shape] of Object.entries(HATCHES)) {
      if (!series.marks.some((mark) => mark.state === state && mark.value !== null)) continue;
      const color = colours[series.role];
      traces.push({ type: "bar", name: data.states[state], x: [null], y: [null], marker: { color, pattern: { ...hatch(color), shape } } });
    }
    if (hasMean) {
      traces.push({
        ...front, showlegend: true, name: data.words.mean, x: ends, y: [mean, mean], mode: "lines",
        line: { color: colours.ink, width: 1.3, dash: "5px,3px" }, hoverinfo: "skip",
      });
    }
    return [traces, {
      barmode: "overlay", showlegend: true, xaxis: yearAxis(chart, width),
      yaxis: { visible: false, range: [0, 1], fixedrange: true },
      yaxis2: counted(chart, largest(chart), {
        overlaying: "y", gridcolor: "rgba(138,129,112,.18)", zeroline: series.role === "net", zerolinecolor: "#8a8170",
        visible: series.marks.some((mark) => mark.value !== null),
        ...(chart.top !== undefined && { range: [0, (chart.top || 1) * 1.08] }),
      }),
    }];
  }

  function compared(chart, width) {
    const traces = chart.series.map((series, at) => ({
      ...marks(chart, series), x: chart.categories.map(Number), y: values(series), mode: "lines+markers",
      line: { color: colours[series.role], width: 1.6 },
      marker: {
        size: chart.categories.length > 50 ? 5 : 8, symbol: SYMBOLS[at], line: { width: 1.3, color: colours[series.role] },
        color: series.marks.map((mark) => (mark.state === "read" || mark.value === null ? colours[series.role] : colours.sheet)),
      },
    }));
    const yaxis = counted(chart, largest(chart), { zeroline: true, zerolinecolor: "#8a8170" });
    return [traces, { showlegend: true, xaxis: yearAxis(chart, width), yaxis }];
  }

  /* Two lines with the doubt between them shaded, in a piece for each run of years. */
  function range(chart, width) {
    const [traces, layout] = compared(chart, width);
    const [low, high] = chart.series.map(values);
    const runs = [[]];
    high.forEach((value, at) => (value === null ? runs.push([]) : runs.at(-1).push(at)));
    const around = (lower, upper) => runs.filter((run) => run.length).flatMap((run) => [...run.map(lower), ...run.toReversed().map(upper), null]);
    const year = (at) => +chart.categories[at];
    const band = {
      x: around(year, year), y: around((at) => low[at] ?? 0, (at) => high[at]), mode: "lines", line: { width: 0 },
      fill: "toself", fillcolor: "rgba(194,87,31,.18)", hoverinfo: "skip", showlegend: false,
    };
    return [[band, ...traces], layout];
  }

  function columns(chart, width) {
    const crowded = 7 * Math.max(...chart.categories.map((name) => name.length)) > (width - 70) / chart.categories.length;
    const traces = chart.series.map((series) => ({
      ...marks(chart, series), type: "bar", x: chart.categories.map(plain), y: values(series), marker: { color: colours[series.role] },
    }));
    const xaxis = axis({ ...baseline, ...(chart.id !== "month" && titled(chart.axis)), type: "category", dtick: 1, tickangle: crowded ? -45 : 0, tickfont: { size: 12 } });
    return [traces, { showlegend: true, bargap: 0.22, xaxis, yaxis: counted(chart, largest(chart)) }];
  }

  /* Counts, stacked to a hundred per cent. */
  function shares(chart, width) {
    const [traces, layout] = columns(chart, width);
    const byYear = chart.kind === "year_shares";
    const stacked = traces.map((trace, at) => ({
      ...trace, x: byYear ? chart.categories.map(Number) : trace.x,
      marker: { color: SHARE_COLOURS[at], line: { width: 0.5, color: colours.sheet } },
    }));
    return [stacked, {
      ...layout, barmode: "stack", barnorm: "percent", bargap: byYear ? 0.1 : 0.3, xaxis: byYear ? yearAxis(chart, width) : layout.xaxis,
      yaxis: axis({ ...titled(chart.unit), range: [0, 100], dtick: 25, ticksuffix: " %", ticklabelstandoff: 4 }),
    }];
  }

  function rows(chart, width) {
    const isFunnel = chart.kind === "funnel";
    const several = chart.series.length > 1;
    const stepColours = { whole: "#17323f", lost: "#a39b88", kept: colours.in };
    const traces = chart.series.map((series) => ({
      ...marks(chart, series), type: "bar", orientation: "h", y: chart.categories.map((_, at) => at), x: values(series),
      marker: { color: isFunnel ? series.marks.map((mark) => stepColours[mark.state]) : colours[series.role] },
      text: series.marks.map((mark) => (mark.value === null || (!mark.value && several) ? "" : number(mark.value) + (isFunnel && mark.value ? ` (${mark.note})` : ""))),
      textposition: "outside", cliponaxis: false, constraintext: "none", textfont: { size: 12, color: colours.muted },
    }));
    const names = chart.categories.map((name) => Figures.wrap(name, width < NARROW ? 19 : 40));
    const rowHeight = Math.max(several ? 8 + 14 * chart.series.length : 27, 2 + 16 * Math.max(...names.map((name) => name.length)));
    return [traces, {
      showlegend: several, bargap: 0.25,
      height: Math.max(chart.categories.length * rowHeight, LEAST_PLOT_PX) + (several ? 84 : 56),
      margin: { t: several ? 34 : 6, r: isFunnel ? 84 : 48, b: 8, l: 8 },
      xaxis: counted(chart, largest(chart), { nticks: 4, tickangle: 0, range: [0, largest(chart) || 1] }),
      yaxis: axis({
        showgrid: false, ticklabelstandoff: 6, range: [chart.categories.length - 0.5, -0.5],
        tickvals: chart.categories.map((_, at) => at), ticktext: names.map((name) => lines(...name)),
      }),
    }];
  }

  function decay(chart) {
    const traces = chart.series.map((series, at) => ({
      ...marks(chart, series), x: chart.positions, y: values(series), mode: "lines+markers", connectgaps: false,
      line: { color: colours[series.role], width: 1.6 }, marker: { size: 8, symbol: SYMBOLS[at] },
    }));
    const tickvals = [10, 20, 50, 100, 200, 500, 1000];
    return [traces, {
      showlegend: true,
      xaxis: axis({ ...baseline, ...titled(chart.axis), type: "log", tickvals, range: [1, 3.03] }),
      yaxis: axis({ ...titled(chart.unit), type: "log", dtick: 1, tickformat: ",~r" }),
    }];
  }

  function matrix(chart, width) {
    const grid = (cell) => chart.categories.map((_, row) => chart.series.map((series) => cell(series.marks[row], row, series)));
    const at = chart.categories.map((_, index) => index);
    const side = { showgrid: false, ticks: "", ticklabelstandoff: 5, tickvals: at, ticktext: chart.labels.map(plain), tickfont: { size: 12 } };
    const compact = new Intl.NumberFormat(data.language, { notation: "compact", maximumSignificantDigits: 2 });
    const short = (value) => (width < 640 && value > 999 ? compact.format(value) : number(value));
    const shown = (mark) => (mark.value === null ? "" : mark.state === "read" ? short(mark.value) : `<i>${short(mark.value)}</i>`);
    const told = grid((mark, row, series) =>
      lines(`${chart.categories[row]} → ${series.name}`, mark.value !== null && `${chart.unit}: ${number(mark.value)}`, mark.note));
    const gaps = grid((mark, row, series) => mark.value === null && mark.state && [chart.series.indexOf(series), row]).flat().filter(Boolean);
    return [[{
      type: "heatmap", x: at, y: at, xgap: 2, ygap: 2, showscale: false, hoverongaps: false, zmin: 0, zmax: Math.log1p(largest(chart)),
      z: grid((mark) => (mark.value === null ? null : Math.log1p(mark.value))),
      colorscale: [[0, "#f5f2ea"], [0.45, "#c3d9e0"], [0.75, "#5f9bb5"], [1, "#14465f"]],
      text: grid(shown), texttemplate: "%{text}", textfont: { size: width < 640 ? 9 : 13 },
      customdata: grid((mark) => mark.url || ""), hoverinfo: "text", hovertext: told,
    }, {
      x: gaps.map(([column]) => column), y: gaps.map(([, row]) => row), mode: "text", text: "–", textfont: { color: "#9a927f" },
      hoverinfo: "text", hovertext: gaps.map(([column, row]) => told[row][column]), showlegend: false,
    }], {
      height: width < 640 ? 400 : 460, margin: { t: 8, r: 8, b: 8, l: 8 },
      xaxis: axis({ ...side, ...titled(data.words.to), side: "top", autotickangles: [0, -90], range: [-0.5, at.length - 0.5] }),
      yaxis: axis({ ...side, ...titled(data.words.from), range: [at.length - 0.5, -0.5] }),
    }];
  }

  const KINDS = { years, lines: compared, range, columns, shares, year_shares: shares, rows, funnel: rows, decay, matrix };

  /* How many rows the legend's names take, which the plot has to leave room for. */
  function legendRows(traces, width) {
    const widths = traces.filter((trace) => trace.showlegend !== false && trace.name).map((trace) => 50 + 6 * trace.name.length);
    if (widths.reduce((sum, one) => sum + one, 0) <= width) return 1;
    return Math.ceil(widths.length / Math.max(Math.floor(width / Math.max(...widths)), 1));
  }

  function drawing(chart, width) {
    const [traces, { height = width < NARROW ? 270 : 300, ...own }] = KINDS[chart.kind](chart, width);
    const more = own.showlegend ? (legendRows(traces, width) - 1) * LEGEND_ROW_PX : 0;
    const margin = own.margin || { t: 34, r: 12, b: 8, l: 8 };
    const layout = Figures.layout({
      legend: { orientation: "h", x: 0, xref: "container", xanchor: "left", y: 1, yref: "container", yanchor: "top", itemclick: false, itemdoubleclick: false, font: { size: 12 }, traceorder: "normal" },
      ...own, margin: { ...margin, t: margin.t + more },
    });
    return { traces, layout, height: height + more };
  }

  async function draw(chart) {
    const figure = document.getElementById(chart.id);
    const plot = figure?.querySelector(".plot");
    if (!plot) return;
    const render = () => {
      const { traces, layout, height } = drawing(chart, plot.clientWidth);
      plot.style.height = `${height}px`;
      return Plotly.react(plot, traces, layout, Figures.config);
    };
    await render();
    Figures.linkToRecords(plot);
    Figures.offerDownloads(figure, (width) => drawing(chart, width), { source: chart.source });
    let width = plot.clientWidth;
    new ResizeObserver(() => width !== plot.clientWidth && (width = plot.clientWidth) && render()).observe(plot);
  }

  // Plotly measures its labels once, so the font has to be there first.
  document.fonts.load(`13px ${Figures.font.family}`).finally(async () => {
    for (const chart of data.charts) {
      await draw(chart);
      await new Promise((resolve) => setTimeout(resolve));
    }
    document.body.dataset.charts = "drawn";
  });
})();
