// Sorting, searching and the picker. Every number comes ready-made from the pipeline.
"use strict";

for (const table of document.querySelectorAll("table.sortable")) {
  const headings = [...table.tHead.rows[0].cells];
  headings.forEach((heading, column) => heading.addEventListener("click", () => {
    const byName = heading.classList.contains("name");
    const was = heading.getAttribute("aria-sort");
    const ascending = was ? was === "descending" : byName || column === 0;
    const value = (row) => row.cells[column].dataset.sort ?? row.cells[column].textContent;
    const compare = (a, b) => (byName ? value(a).localeCompare(value(b)) : value(a) - value(b));
    const body = table.tBodies[0];
    body.append(...[...body.rows].sort((a, b) => (ascending ? compare(a, b) : compare(b, a))));
    headings.forEach((other) => other.removeAttribute("aria-sort"));
    heading.setAttribute("aria-sort", ascending ? "ascending" : "descending");
  }));
}

const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().trim();
document.querySelector("#search")?.addEventListener("input", ({ target }) => {
  for (const row of document.querySelectorAll("#ratings tbody tr")) {
    row.hidden = !plain(row.dataset.search).includes(plain(target.value));
  }
});

// pairs/N.js holds team N's matches against everyone, on neutral ground and then at home. Scripts
// load from disk, where fetch() may not. Each figure is 16 bits; see site/pairs.py.
const picker = document.querySelector("#picker");
const loaded = new Map();

window.pairs = (team, packed) => {
  loaded.set(String(team), new DataView(Uint8Array.from(atob(packed), (c) => c.charCodeAt(0)).buffer));
  pick();
};

function pick() {
  const { home, away, ground } = picker.elements;
  const card = document.querySelector("#picked");
  const data = loaded.get(home.value);
  card.hidden = !data || home.value === away.value;
  document.querySelector("#same").hidden = home.value !== away.value;
  if (!data) {
    document.head.append(Object.assign(document.createElement("script"), { src: `pairs/${home.value}.js` }));
    return;
  }
  const cells = card.querySelectorAll(".cell");
  const start = (ground.value * home.length + Number(away.value)) * (5 + cells.length);
  const figure = (index) => data.getUint16(2 * (start + index), true) / 65535;
  const percent = (p) => (p < 0.005 ? "<1%" : p >= 0.995 ? ">99%" : `${Math.round(100 * p)}%`);
  const fields = {
    home: home.selectedOptions[0].text,
    away: away.selectedOptions[0].text,
    setting: ground.selectedOptions[0].text,
    goals: [3, 4].map((index) => (16 * figure(index)).toFixed(1)).join("–"),
  };
  card.querySelectorAll("[data-field]").forEach((field) => { field.textContent = fields[field.dataset.field]; });
  card.querySelectorAll(".bar span").forEach((bar, index) => { bar.style.flexGrow = figure(index); });
  card.querySelectorAll(".outcomes b").forEach((text, index) => { text.textContent = percent(figure(index)); });
  cells.forEach((cell, index) => {
    const p = figure(5 + index);
    cell.style.setProperty("--p", p);
    cell.textContent = p < 0.005 ? "·" : Math.round(100 * p);
  });
}

if (picker) {
  picker.addEventListener("change", pick);
  pick();
}
