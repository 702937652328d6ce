// The <select> elements that a library then draws in its own way.

const CITIES = ["Bergen", "Lima", "Oslo", "Oslo Airport", "Rome"];

export function addSelect(name, multiple = false) {
  const options = CITIES.map(
    (city) => `<option value="${city.toLowerCase()}" ${city === "Lima" ? "selected" : ""}>${city}`,
  );
  const select = `<select id=${name} ${multiple ? "multiple" : ""}>${options.join("")}</select>`;
  const field = `<div style="width: 400px; margin: 20px"><label for=${name}>${name}</label>${select}</div>`;
  document.querySelector("#app").insertAdjacentHTML("beforeend", field);
  return document.getElementById(name);
}
