import Sortable from "sortablejs";

const lists = ["native", "fallback"].map((kind) => {
  const list = document.createElement("div");
  list.id = kind;
  list.innerHTML = [..."abcd"].map((id) => `<div data-id=${id} style="height:40px">${kind} ${id}</div>`).join("");
  document.querySelector("#app").append(list);
  return [kind, Sortable.create(list, { animation: 100, forceFallback: kind === "fallback" })];
});

window.readState = () => Object.fromEntries(lists.map(([kind, list]) => [kind, list.toArray().join("")]));
