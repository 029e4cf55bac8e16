// The leaderboard's chart. The table above it holds the same figures.

const { labels, isRate, decimals, series } = JSON.parse(document.getElementById("chart-data").textContent);
const section = document.querySelector("[data-chart]");
const canvas = section.querySelector("canvas");
const theme = getComputedStyle(document.body);
const supportingColours = ["#1f4e79", "#a9c4dd", "#5f8fba", "#d5d0c4"];
const shortened = (text) => (text.length > 22 ? `${text.slice(0, 21)}…` : text);

section.hidden = false;
canvas.parentElement.style.height = `${90 + labels.length * (22 + 13 * series.length)}px`;
Chart.defaults.font.family = theme.fontFamily;
Chart.defaults.color = theme.getPropertyValue("--muted");

document.fonts.ready.then(() => new Chart(canvas, {
  type: "bar",
  data: {
    labels: labels.map((lines) => lines.map(shortened)),
    datasets: series.map(({ label, ranks, values }, index) => ({
      label,
      data: values,
      borderRadius: 2,
      backgroundColor: ranks ? theme.getPropertyValue("--accent") : supportingColours[index % supportingColours.length],
    })),
  },
  options: {
    indexAxis: "y",
    animation: false,
    maintainAspectRatio: false,
    locale: document.documentElement.lang,
    interaction: { mode: "index", axis: "y", intersect: false },
    plugins: { legend: { align: "end", labels: { boxWidth: 12 } } },
    scales: {
      x: isRate
        ? { suggestedMin: 0, suggestedMax: 1, ticks: { stepSize: 0.2, format: { style: "percent", minimumFractionDigits: 0, maximumFractionDigits: decimals ?? 1 } } }
        : { ticks: { format: { maximumFractionDigits: decimals ?? 2 } } },
      y: { grid: { display: false } },
    },
  },
}));
