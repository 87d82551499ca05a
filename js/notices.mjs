/** The licences of the packages in a bundle, which ask to travel with their code. */
import { readdirSync, readFileSync } from "node:fs";

const PACKAGE_FOLDER = /^.*node_modules\/(@[^/]+\/)?[^/]+/;

function describe(folder) {
  const { name, version } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
  const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
  if (!file) throw new Error(`${name} is bundled, but has no licence file.`);
  return { title: `${name} ${version}`, text: readFileSync(`${folder}/${file}`, "utf8").trim() };
}

/** Plain text, from the results of esbuild runs with `metafile`. A shared licence is given once. */
export function notices(...builds) {
  const files = builds.flatMap(({ metafile }) => Object.keys(metafile.inputs));
  const folders = new Set(files.flatMap((file) => PACKAGE_FOLDER.exec(file)?.[0] ?? []));
  const titlesByText = new Map();
  for (const { title, text } of [...folders].sort().map(describe)) {
    titlesByText.set(text, [...(titlesByText.get(text) ?? []), title]);
  }
  const sections = [...titlesByText].map(([text, titles]) => `${titles.join("\n")}\n\n${text}\n`);
  const heading = "The JavaScript of pref_widgets includes these packages, under these licences.\n";
  return [heading, ...sections].join(`\n${"=".repeat(80)}\n`);
}
