/* What charts and maps share. These are plain scripts, so that a report can hold them inline. */
"use strict";

const Figures = (() => {
  const data = JSON.parse(document.getElementById("study-data").textContent);
  const numbers = new Intl.NumberFormat(data.language, { maximumFractionDigits: 2 });

  // Blue against rust, and Okabe and Ito's colours for comparisons: all stay apart in colour blindness.
  const colours = {
    in: "#1f6485", out: "#c2571f", within: "#6d6a63", net: "#1f6485",
    ink: "#1d2529", muted: "#5a5f60", grid: "#e9e3d4", sheet: "#fffefb", flag: "#f3d27a",
    0: "#0072b2", 1: "#d55e00", 2: "#009e73", 3: "#1d2529", 4: "#cc79a7", 5: "#e69f00",
  };
  const font = { family: '"Source Sans 3", "Helvetica Neue", Arial, sans-serif', size: 13, color: colours.ink };
  const config = { displayModeBar: false, showSendToCloud: false, responsive: true, doubleClick: false, showTips: false };
  const EXPORT_MARGIN = { top: 58, bottom: 8 };

  const number = (value) => numbers.format(value).replace("-", "−");
  const signed = (value) => (value > 0 ? "+" : "") + number(value);
  // Plotly reads tags in its texts, and names and titles come from the books.
  const plain = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
  const lines = (...texts) => texts.filter(Boolean).map(plain).join("<br>");

  function layout(more) {
    return {
      font,
      paper_bgcolor: colours.sheet,
      plot_bgcolor: colours.sheet,
      separators: number(1.5)[1] + (number(10000)[2] || " "),
      hovermode: "closest",
      hoverlabel: { bgcolor: "#17323f", bordercolor: "#17323f", font: { ...font, color: "#fff" }, align: "left" },
      dragmode: false,
      ...more,
    };
  }

  /* Every mark carries the address of its records as `customdata`, or a whole trace as `meta`. */
  function linkToRecords(plot) {
    const address = ({ points: [point] }) => data.linked && (point.customdata || point.data.meta);
    plot.on("plotly_hover", (event) => plot.classList.toggle("pointing", Boolean(address(event))));
    plot.on("plotly_unhover", () => plot.classList.remove("pointing"));
    plot.on("plotly_click", (event) => {
      if (!address(event)) return;
      if (event.event?.ctrlKey || event.event?.metaKey) window.open(address(event));
      else location.assign(address(event));
    });
  }

  /* A saved figure stands alone, so it gets its title, its subject and its source. */
  function offerDownloads(figure, plot, subject = () => data.subject) {
    for (const button of figure.querySelectorAll("[data-format]")) {
      button.hidden = false;
      button.addEventListener("click", () => {
        const saved = JSON.parse(JSON.stringify(plot.layout));
        const { width, height } = plot.getBoundingClientRect();
        const size = { width, height: height + EXPORT_MARGIN.top + EXPORT_MARGIN.bottom };
        saved.font.family = "Arial, Helvetica, sans-serif"; // the site's own font does not go with the file
        saved.margin.t += EXPORT_MARGIN.top;
        saved.margin.b += EXPORT_MARGIN.bottom;
        if (saved.legend?.yref === "container") saved.legend.y = 1 - EXPORT_MARGIN.top / size.height;
        saved.title = {
          text: `<b>${plain(figure.querySelector("h3").textContent)}</b><br>` +
            `<span style="font-size:12px">${plain(subject())} · ${plain(data.credit)}</span>`,
          font: { size: 16 }, x: 0, xanchor: "left", y: 1, yanchor: "top", pad: { l: 10, t: 22 },
        };
        const format = button.dataset.format;
        const options = { format, ...size, scale: format === "png" ? 3 : 1, filename: `${data.id}-${figure.id}` };
        Plotly.downloadImage({ data: plot.data, layout: saved }, options);
      });
    }
  }

  /* Rows are [heading, ...cells]; a cell is [text, address]. */
  function fillTable(table, rows) {
    const body = document.createElement("tbody");
    for (const [heading, ...cells] of rows) {
      const row = body.insertRow();
      row.append(Object.assign(document.createElement("th"), { scope: "row", textContent: heading }));
      for (const [text, href] of cells) {
        const link = href && data.linked && Object.assign(document.createElement("a"), { href, textContent: text });
        row.insertCell().append(link || text);
      }
    }
    table.tBodies[0].replaceWith(body);
  }

  /* Keeps the view's state in the address, and in the form that reloads it. Null is the default. */
  function remember(state) {
    if (location.protocol === "file:") return;
    const address = new URL(location);
    for (const [name, value] of Object.entries(state)) {
      if (value === null) address.searchParams.delete(name);
      else address.searchParams.set(name, value);
    }
    history.replaceState(null, "", address);
    for (const next of document.querySelectorAll("input[name=next]")) next.value = address.pathname + address.search;
  }

  return { data, colours, font, config, number, signed, plain, lines, layout, linkToRecords, offerDownloads, fillTable, remember };
})();
