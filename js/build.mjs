import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { notices } from "./notices.mjs";

const NOTICES = "THIRD_PARTY_NOTICES.txt";

const common = {
  bundle: true,
  format: "esm",
  target: "es2022",
  minify: true,
  metafile: true,
  loader: { ".css": "text" },
  logLevel: "warning",
};

async function buildWidgets() {
  const entryPoints = {
    loader: "src/loader.ts",
    runtime: "src/runtime/index.tsx",
  };
  const outdir = "../pref_widgets/widgets/static";
  const bundles = await build({ ...common, entryPoints, outdir });
  writeFileSync(`${outdir}/${NOTICES}`, notices(bundles));
}

/** esbuild compiles the plugin; Jupyter's builder then links it to the host's own packages. */
async function buildLabExtension() {
  const external = ["@jupyterlab/*", "@lumino/*"];
  // Vega is a chunk of its own, which loads with the first chart of a snapshot.
  const split = { splitting: true, outdir: "build/lab" };
  const plugin = await build({ ...common, entryPoints: ["src/lab/index.ts"], ...split, external });
  const { name, version, description } = JSON.parse(readFileSync("package.json", "utf8"));
  const jupyterlab = { extension: true, outputDir: "../labextension" };
  const manifest = { name, version, description, main: "index.js", jupyterlab };
  writeFileSync("build/lab/package.json", JSON.stringify(manifest));
  execFileSync(process.execPath, [
    "node_modules/@jupyter/builder/lib/build-labextension.js",
    "--core-package-file=node_modules/@jupyterlab/core-meta/core.package.json",
    "build/lab",
  ]);
  writeFileSync(`build/labextension/${NOTICES}`, notices(plugin));
}

await buildWidgets();
if (!process.argv.includes("--widgets-only")) await buildLabExtension();
