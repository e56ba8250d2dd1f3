// Renders each `data-chart` element with Plotly. The standalone study report inlines this file, so it has no imports.

// Plotly's default toolbar has a button that uploads the chart's data.
const PLOTLY_CONFIG = { displayModeBar: false, showSendToCloud: false, displaylogo: false, responsive: true };
const renderedElements = new Set();
let scriptPromise;

// Plotly is large, so it is loaded only when a chart is first rendered.
function loadPlotly() {
  scriptPromise ??= new Promise((onload, onerror) => {
    if (window.Plotly) return onload();
    const src = document.querySelector("[data-plotly]").dataset.plotly;
    document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror }));
  });
  return scriptPromise.then(() => window.Plotly);
}

// Purge the charts that a refresh has detached, and render the new ones that are not inside a closed <details>.
async function renderCharts() {
  for (const element of renderedElements) {
    if (!element.isConnected && renderedElements.delete(element)) (await loadPlotly()).purge(element);
  }
  for (const element of document.querySelectorAll("[data-chart]")) {
    if (renderedElements.has(element) || element.closest("details:not([open])")) continue;
    renderedElements.add(element);
    const { data, layout } = JSON.parse(element.dataset.chart);
    await (await loadPlotly()).newPlot(element, data, layout, PLOTLY_CONFIG);
    await new Promise(setTimeout); // Yield to the event loop between charts.
  }
}

document.addEventListener("click", async ({ target }) => {
  if (!target.matches("[data-download-chart]")) return;
  const element = target.closest("figure").querySelector("[data-chart]");
  const size = { width: element.clientWidth, height: element.clientHeight };
  (await loadPlotly()).downloadImage(element, { format: "svg", filename: element.ariaLabel, ...size });
});
document.addEventListener("refreshed", renderCharts);
document.addEventListener("toggle", renderCharts, true);
renderCharts();
