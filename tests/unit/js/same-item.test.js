import assert from "node:assert/strict";
import { test } from "node:test";
import { isSameItem } from "../../../extension_src/content/core/same-item.js";

/** Rows are parted by ";" and cells by "|". A cell in brackets is a button. */
function listOf(text) {
  return text.split(";").map((row) => {
    const cells = row.split("|").map((cell) => cell.trim());
    const labels = cells.filter((cell) => cell.startsWith("[")).map((cell) => cell.slice(1, -1));
    return { texts: cells.filter((cell) => !cell.startsWith("[")), labels };
  });
}

/** Whether the first row of a list is still the same item. */
function isSame(before, after, entered = []) {
  const described = ([own, ...rest]) => ({ name: "", rows: [{ key: "", ...own, neighbours: rest.slice(0, 3) }] });
  const now = listOf(after);
  return isSameItem(described(listOf(before)), described(now), () => ({ others: now.slice(1), entered }));
}

const OTHER_ITEMS = [
  ["1|Ann; 2|Bob", "1|Zed; 2|Ann; 3|Bob"],
  ["Ann", "Anna"],
  ["Order 1041|Pending", "Order 1042|Pending"],
  ["Order 7|3 items; Order 8|3 items", "Order 17|3 items; Order 18|3 items"],
  ["Order 1041 pending", "Order 1042 pending"],
  ["Order 1041 for Ann", "Order 1042 for Ann"],
  ["Ann|Order 1041; Bob|Order 2000", "Ann|Order 1042; Bob|Order 2000"],
  ["Ann|#41; Bob|#42", "Ann|#57; Cy|#58"],
  ["1041|Ann; 1042|Bob", "1051|Ann; 1052|Cy"],
  ["41|Pending; 42|Pending", "51|Pending; 52|Pending"],
  ["Pending|Ann; Shipped|Bob", "Pending|Zed; Shipped|Bob"],
  ["Invoice|Ann; Invoice|Bob", "Invoice|Cy; Invoice|Di"],
  ["Seat A|Ann; Seat B|Bob", "Seat A|Bob; Seat B|Ann"],
  ["Ann|Bob; Cy|Di", "Bob|Ann; Cy|Di"],
  ["Ann|$20; Ann|$35", "Ann|$35; Ann|$20"],
  ["Ann|$20; Bob|$1; Cy|$1; Di|$1; Ann|$35", "Ann|$35; Bob|$1; Cy|$1; Di|$1; Ann|$20"],
  ["10:00|[Book]; 10:30|[Book]", "10:30|[Book]; 11:00|[Book]"],
  ["Backup|1 day ago; Backup|2 days ago", "Backup|2 days ago; Backup|3 days ago"],
  ["2026-01-05|$20; 2026-01-06|$20", "2026-01-07|$20; 2026-01-08|$20"],
  ["10.0.0.1|Online; 10.0.0.2|Online", "10.0.0.3|Online; 10.0.0.4|Online"],
  ["photo (1).jpg; photo (2).jpg", "photo (2).jpg; photo (3).jpg"],
  ["1|[Ann]; 2|[Bob]", "1|[Bob]; 2|[Ann]"],
  ["[Ann]; [Bob]; [Cy]", "[Di]; [Ed]; [Flo]"],
  ["張偉|3; 李娜|4", "王芳|3; 李娜|4"],
  ["Ann|; Bob|", "Cy|hello; Bob|", ["hello"]],
  ["Ann; Bob", "Bob; Bobo", ["B", "Bo", "Bob", "Bobo"]],
];

const SAME_ITEMS = [
  ["12:00:01|Ann; 12:00:01|Bob", "12:00:02|Ann; 12:00:02|Bob"],
  ["12:00:01|[Refresh]", "12:00:02|[Refresh]"],
  ["just now|Ann; 5 minutes ago|Bob", "a minute ago|Ann; 6 minutes ago|Bob"],
  ["Ann, 59s ago; Bob, 2m ago", "Ann, 1m ago; Bob, 3m ago"],
  ["Ann|vor 3 Minuten; Bob|vor 9 Minuten", "Ann|vor 4 Minuten; Bob|vor 10 Minuten"],
  ["41|Ann; 7|Bob", "42|Ann; 7|Bob"],
  ["Ann|1041 views|Likes: 3|1200", "Ann|1042 views|Likes: 4|1201"],
  ["Ann|Count 1", "Ann|Count 2"],
  ["Ann has 1 like; Bob has 3 likes", "Ann has 2 likes; Bob has 3 likes"],
  ["Inbox (3); Spam (9)", "Inbox (4); Spam (9)"],
  ["report.pdf 45%", "report.pdf 80%"],
  ["ACME|$10.20|+1.2%; INIT|$3.00|-0.1%", "ACME|$10.25|+1.3%; INIT|$3.10|+0.2%"],
  ["Order 1041|Pending; Order 1042|Shipped", "Order 1041|Shipped; Order 1042|Shipped"],
  ["Pending|Order 1041", "Shipped|Order 1041"],
  ["Order 1041 - Pending", "Order 1041 - Shipped"],
  ["Offen|Ann; Offen|Bob", "Versandt|Ann; Offen|Bob"],
  ["Ann|Offen; Bob|Bezahlt", "Ann|Versandt; Bob|Bezahlt"],
  ["Ann|Offen; Bob|Bezahlt", "Ann|Bezahlt; Bob|Bezahlt"],
  ["Ann|[Follow]; Bob|[Follow]", "Ann|[Following]; Bob|[Follow]"],
  ["[Play]; [Mute]; [Share]", "[Pause]; [Mute]; [Share]"],
  ["Follow; Message", "Unfollow; Message"],
  ["Ann|Admin; Bob|Admin", "Starred|Ann|Admin; Bob|Admin"],
  ["2|Ann; 3|Bob", "1|Ann; 2|Bob"],
  ["Ann|3; Bob|4", "Zoe|3; Bob|4", ["Z", "Zo", "Zoe"]],
  ["Ann; Bob", "; Bob"],
];

test("a row that shows another item is told from the one that was shown", () => {
  assert.deepEqual(
    OTHER_ITEMS.filter((one) => isSame(...one)),
    [],
  );
});

test("clocks, counters, states, toggles and edits leave a row what it was", () => {
  assert.deepEqual(
    SAME_ITEMS.filter((one) => !isSame(...one)),
    [],
  );
});

test("a name counts where it names an item", () => {
  const keeps = (pair) => isSameItem(...pair.split(" > ").map((name) => ({ name, rows: [] })), undefined);
  const others = ["Delete Bob > Delete Ann", "Open order 1041 > Open order 1042", "Remove a@x.org > Remove b@x.org"];
  const toggles = [
    "Follow > Following",
    "Follow Bob > Unfollow Bob",
    "Show More > Show Less",
    "Sign In > Sign Out",
    "Colour: Red > Colour: Blue",
    "Sort by Name > Sort by Date",
    "Clicked 1041 times > Clicked 1042 times",
    "Resend in 30s > Resend in 29s",
    "Pay $1200 > Pay $1250",
  ];
  assert.deepEqual([others.filter(keeps), toggles.filter((pair) => !keeps(pair))], [[], []]);
});
