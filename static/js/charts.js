// Draws each <figure class="chart">. Plotly is fetched only once a chart comes into view, so tables never wait for it.
"use strict";

{
  const source = document.currentScript.dataset.plotly;
  const config = { displayModeBar: false, showSendToCloud: false };
  const dark = matchMedia("(prefers-color-scheme: dark)");
  // A saved image goes into a report, so it is light whatever the page's theme.
  const paper = { "--accent": "#1d5fb4", "--good": "#146c43", "--bad": "#b02a2a", "--caution": "#80500a", "--ink": "#19202b", "--muted": "#586374", "--line": "#dde2e9", "--surface": "#fff" };
  let loading;

  const plotly = () =>
    (loading ??= new Promise((loaded) => {
      document.head.append(Object.assign(document.createElement("script"), { src: source, onload: loaded }));
    }));

  function figureOf(chart, colours = {}) {
    const style = getComputedStyle(chart);
    const figure = JSON.parse(chart.querySelector("script").textContent, (key, value) => {
      const variable = /color$/.test(key) && /^var\((--[\w-]+)\)$/.exec(value)?.[1];
      return variable ? (colours[variable] ?? style.getPropertyValue(variable).trim()) : value;
    });
    figure.layout.font.family = style.fontFamily;
    return figure;
  }

  // Row i of the figure goes to the middle of the table's row i, however tall the rows are.
  function layOverRows(chart, canvas, { data, layout }) {
    const board = chart.closest(".board");
    const frame = board.getBoundingClientRect();
    const head = board.querySelector("th.plot").getBoundingClientRect();
    const cells = [...board.querySelectorAll("td.plot")].map((cell) => cell.getBoundingClientRect());
    const depth = cells.at(-1).bottom - head.bottom;
    for (const trace of data) trace.y = trace.y.map((row) => (cells[row].top + cells[row].bottom) / 2 - head.bottom);
    Object.assign(canvas.style, { left: `${head.left - frame.left}px`, top: `${head.top - frame.top}px` });
    Object.assign(layout, { width: head.width, height: head.height + depth, margin: { l: 0, r: 0, t: head.height, b: 0 } });
    Object.assign(layout.xaxis, { automargin: false, side: "top", nticks: 6, title: undefined });
    layout.yaxis = { visible: false, fixedrange: true, range: [depth, 0] };
  }

  async function draw(chart) {
    await plotly();
    if (!chart.offsetWidth) return;
    const canvas = chart.querySelector(".canvas");
    // Without one, the page has drawn the chart itself, and Plotly only saves it.
    if (canvas) {
      const figure = figureOf(chart);
      if (chart.matches(".over-rows")) layOverRows(chart, canvas, figure);
      else figure.layout.width = chart.offsetWidth;
      await Plotly.react(canvas, figure.data, figure.layout, config);
    }
    chart.querySelector(".downloads").hidden = false;
    chart.classList.add("drawn");
  }

  // Rows in the order `meta.order`, which puts those with no rank last, and a line under the first `meta.cut`.
  function reorder(data, layout) {
    const { order, cut } = layout.meta;
    const places = new Map(order.map((row, place) => [row, place]));
    for (const trace of data) trace.y = trace.y.map((row) => places.get(row));
    layout.yaxis.tickvals = layout.yaxis.tickvals.map((row) => places.get(row));
    const line = { color: paper["--ink"], width: 1, dash: "dash" };
    if (cut) layout.shapes = [{ type: "line", xref: "paper", x0: 0, x1: 1, y0: cut - 0.5, y1: cut - 0.5, line }];
  }

  // Above the plot stands its title. Below it are the axis, the key and the notes.
  function download(chart, format) {
    const { data, layout } = figureOf(chart, paper);
    const { file, title, notes, order } = layout.meta;
    if (order) reorder(data, layout);
    const [top, key, foot] = [48 + 18 * title.length, 32, 16 + 15 * notes.length];
    const axis = layout.xaxis.side === "top" ? 8 : 56;
    const bottom = axis + key + foot;
    const height = top + layout.height + bottom;
    const container = { xref: "container", yref: "container", x: 0.02, xanchor: "left", yanchor: "top" };
    Object.assign(layout, {
      title: { ...container, y: 1 - 24 / height, text: title.join("<br>"), font: { size: 14, color: paper["--ink"] } },
      showlegend: data.some((trace) => trace.showlegend ?? trace.name),
      // Placed by the image's edges, a key would claim the margin below it a second time.
      legend: { x: 1, xanchor: "right", y: -axis / layout.height, yanchor: "top", orientation: "h" },
      paper_bgcolor: paper["--surface"],
      margin: { l: 24, r: 24, t: top, b: bottom },
    });
    // A note cannot be placed by the image's own edges, but by those of the plot, whose left one moves with the names.
    const note = { xref: "paper", yref: "paper", x: 1, y: 0, xanchor: "right", yanchor: "top", yshift: foot - bottom, width: 912 };
    layout.annotations = [...(layout.annotations ?? []), { ...note, text: notes.join("<br>"), align: "left", showarrow: false, font: { size: 11 } }];
    Plotly.downloadImage({ data, layout }, { format, filename: file, width: 960, height, scale: format === "png" ? 2 : 1 });
  }

  const frameOf = (chart) => (chart.matches(".over-rows") ? chart.closest(".board") : chart);
  const chartIn = (frame) => (frame.matches(".chart") ? frame : frame.querySelector(".chart"));
  const resized = new ResizeObserver((entries) => entries.forEach(({ target }) => draw(chartIn(target))));
  const seen = new IntersectionObserver(
    (entries) => entries.filter((entry) => entry.isIntersecting).forEach(({ target }) => resized.observe(target)),
    { rootMargin: "800px" },
  );

  function watch() {
    seen.disconnect();
    resized.disconnect();
    document.querySelectorAll(".chart").forEach((chart) => seen.observe(frameOf(chart)));
  }

  watch();
  document.addEventListener("htmx:after:settle", watch);
  dark.addEventListener("change", watch);
  document.addEventListener("click", ({ target }) => {
    if (target.dataset.download) download(target.closest(".chart"), target.dataset.download);
  });
}
