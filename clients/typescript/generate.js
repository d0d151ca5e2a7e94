// Writes src/schema.ts from the OpenAPI document on standard input. With --check it only compares.

import { readFileSync, writeFileSync } from "node:fs";
import { json } from "node:stream/consumers";

import openapiTS, { astToString } from "openapi-typescript";

const FILE = new URL("src/schema.ts", import.meta.url);
const HEADING = "// Written from the OpenAPI document by `make typescript-types`. Do not edit it.\n\n";

const only = (object, isKept) => Object.fromEntries(Object.entries(object).filter(([name]) => isKept(name)));

// The other paths are for laptops and probes, and the client throws every error as one type.
const document = await json(process.stdin);
document.paths = only(document.paths, (path) => path.startsWith("/v1/"));
for (const operation of Object.values(document.paths).flatMap(Object.values)) {
  operation.responses = only(operation.responses, (status) => status.startsWith("2"));
}

// A field that has a default may be left out of a request.
const types = HEADING + astToString(await openapiTS(document, { defaultNonNullable: false }));
if (!process.argv.includes("--check")) writeFileSync(FILE, types);
else if (readFileSync(FILE, "utf8") !== types) {
  console.error("The API has changed. Run `make typescript-types`, and commit clients/typescript/src/schema.ts.");
  process.exitCode = 1;
}
