// Prints the slowest files and the closing line of a CI run from vitest's JSON report.
import { readFileSync } from "node:fs";
import { relative } from "node:path";

const report = JSON.parse(readFileSync(process.argv[2], "utf8"));
const secondsOf = ({ startTime, endTime }) => Math.round((endTime - startTime) / 1000);
console.log("Slowest files:");
for (const file of report.testResults.toSorted((a, b) => secondsOf(b) - secondsOf(a)).slice(0, 15)) {
  console.log(`${String(secondsOf(file)).padStart(5)} s  ${relative(".", file.name)}`);
}
// A file that fails to load or to set up has no failed test of its own.
const brokenFiles = report.testResults.filter(
  (file) => file.status === "failed" && !file.assertionResults.some((test) => test.status === "failed"),
).length;
const skipped = report.numPendingTests > 0 ? `, ${report.numPendingTests} skipped` : "";
console.log(`${report.numPassedTests} passed, ${report.numFailedTests + brokenFiles} failed${skipped}`);
