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
  // A saved figure, in pixels. Arial's letters are on average under 0.56 of their size wide.
  const SAVED = { narrowest: 640, title: 16, text: 12, lineHeight: 1.3, letterWidth: 0.56, padding: 10 };

  const number = (value) => numbers.format(value).replace("-", "−");
  const signed = (value) => (value > 0 ? "+" : "") + number(value);
  // Plotly reads tags in its texts, and names and titles come from the books.
  const plain = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
  const lines = (...texts) => texts.filter(Boolean).map(plain).join("<br>");

  /* Breaks a text between words, and a word that is longer than a line anywhere. */
  const wrap = (text, letters) => text.match(new RegExp(`\\S.{0,${letters - 1}}(?=\\s|$)|\\S{1,${letters}}`, "g")) || [];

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

  /* A saved figure stands alone, so it gets its title, every filter and its sources, each on as many lines as it takes.
     `drawing(width)` gives its traces, layout and height. */
  function offerDownloads(figure, drawing, { span = () => data.span, unit = "", source = "" } = {}) {
    for (const button of figure.querySelectorAll("[data-format]")) {
      button.hidden = false;
      button.addEventListener("click", async () => {
        const width = Math.max(figure.querySelector(".plot").clientWidth, SAVED.narrowest);
        const { traces, layout: saved, height } = await drawing(width);
        const block = (size, ...texts) => {
          const letters = Math.floor((width - 2 * SAVED.padding) / (size * SAVED.letterWidth));
          const rows = texts.flatMap((text) => wrap(text, letters));
          return { text: lines(...rows), height: rows.length * size * SAVED.lineHeight };
        };
        const title = block(SAVED.title, figure.querySelector("h3").textContent);
        const subject = [`${data.name} ${span()}`, unit, ...data.filters].filter(Boolean).join(" · ");
        const about = block(SAVED.text, subject, data.credit, source);
        // Every line of one SVG text is as high as the title's.
        const top = Math.ceil(title.height + (about.height * SAVED.title) / SAVED.text + 2 * SAVED.padding);
        const size = { width, height: height + top };
        saved.font = { ...saved.font, family: "Arial, Helvetica, sans-serif" }; // the site's own font does not go with the file
        saved.margin = { ...saved.margin, t: saved.margin.t + top };
        if (saved.legend?.yref === "container" && saved.legend.y === 1) saved.legend.y = 1 - top / size.height;
        saved.title = {
          text: `<b>${title.text}</b><br><span style="font-size:${SAVED.text}px">${about.text}</span>`,
          font: { size: SAVED.title }, x: 0, xanchor: "left", y: 1, yanchor: "top", pad: { l: SAVED.padding, t: SAVED.padding + SAVED.title },
        };
        const format = button.dataset.format;
        const options = { format, ...size, scale: format === "png" ? 3 : 1, filename: `${data.id}-${figure.id}` };
        Plotly.downloadImage({ data: traces, layout: { ...saved, ...size } }, options);
      });
    }
  }

  /* Rows are [heading, ...cells]; a cell is [value, address, note], and a value of null is a gap. */
  function fillTable(table, rows) {
    const body = document.createElement("tbody");
    for (const [heading, ...cells] of rows) {
      const row = body.insertRow();
      row.append(Object.assign(document.createElement("th"), { scope: "row", textContent: heading }));
      for (const [value, href, note] of cells) {
        const text = value === null ? "–" : number(value);
        const link = value !== null && href && data.linked && Object.assign(document.createElement("a"), { href, textContent: text });
        const remark = note ? [Object.assign(document.createElement("small"), { textContent: note }), " "] : [];
        row.insertCell().append(...remark, link || text);
      }
    }
    table.tBodies[0].replaceWith(body);
  }

  /* Keeps the view's state in the address, in the form that reloads it and in the links to its numbers. Null is the default. */
  function remember(state) {
    if (location.protocol === "file:") return;
    const withState = (href) => {
      const address = new URL(href);
      for (const [name, value] of Object.entries(state)) {
        if (value === null) address.searchParams.delete(name);
        else address.searchParams.set(name, value);
      }
      address.search = address.search.replaceAll("%2C", ",");
      return address;
    };
    const address = withState(location);
    history.replaceState(null, "", address);
    for (const link of document.querySelectorAll("a[data-remembered]")) link.href = withState(link.href);
    for (const field of document.querySelectorAll("input[data-remembered]")) {
      field.value = address.searchParams.get(field.name) ?? "";
      field.disabled = !field.value;
    }
    for (const next of document.querySelectorAll("input[name=next]")) next.value = address.pathname + address.search;
  }

  return { data, colours, font, config, number, signed, plain, lines, wrap, layout, linkToRecords, offerDownloads, fillTable, remember };
})();
