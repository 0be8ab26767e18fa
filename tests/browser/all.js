// Runs every test in one process, so that the browser is launched once. The tests' files then share one scratch folder,
// so the files that they write there need different names.

import { readdirSync } from "node:fs";

await Promise.all(readdirSync(import.meta.dirname).filter((name) => name.endsWith(".test.js")).map((name) => import(`./${name}`)));
