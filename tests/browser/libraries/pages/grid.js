import { AllCommunityModule, createGrid, ModuleRegistry } from "ag-grid-community";

ModuleRegistry.registerModules([AllCommunityModule]);
const element = document.querySelector("#app");
element.style.height = "400px";
const grid = createGrid(element, {
  columnDefs: [{ field: "name" }, { field: "note", editable: true }],
  rowData: Array.from({ length: 10000 }, (_, index) => ({ name: `Row ${index}`, note: "" })),
  rowHeight: 40,
  rowSelection: { mode: "singleRow", enableClickSelection: true, checkboxes: false },
});

window.readState = () => ({ top: grid.getVerticalPixelRange().top, selected: grid.getSelectedRows() });
