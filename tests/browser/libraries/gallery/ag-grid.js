import { AllCommunityModule, createGrid, ModuleRegistry } from "ag-grid-community";

ModuleRegistry.registerModules([AllCommunityModule]);
const app = document.querySelector("#app");
app.style.height = "300px";
const row = { item: "Plums", count: 17 };
createGrid(app, { columnDefs: Object.keys(row).map((field) => ({ field, editable: true })), rowData: [row] });

// A cell is named by the text that it had.
window.readState = () => ({ Plums: row.item, 17: row.count });
