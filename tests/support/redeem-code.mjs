// Runs the extension's half of pairing with the code given as an argument, and prints the outcome as JSON.

import { redeemCode } from "../../extension_src/background/connection/pairing-code.js";

const outcomes = [];
// A code without a port would go to 0, which is refused, and never to a bridge of whoever runs the tests.
for (const code of process.argv.slice(2)) outcomes.push(await redeemCode(code, 0).catch((error) => error.message));
console.log(JSON.stringify(outcomes));
