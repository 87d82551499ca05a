/** Pictures of a snapshot's charts, for GitHub, an untrusted notebook and a plain export. */

/** A chart's spec, and its picture if it has one. */
const CHART = /<div data-chart='([^']*)'>(<img [^>]*>)?/g;
const PALETTE = /data-palette='([^']*)'/;

/** `<img>` elements, by the text of their charts' specs. */
export type Pictures = Map<string, string | undefined>;

export const picturesIn = (html: string): Pictures =>
  new Map([...html.matchAll(CHART)].map(([, spec, image]) => [spec, image]));

export const withPictures = (html: string, pictures: Pictures) =>
  html.replace(CHART, (_, spec) => `<div data-chart='${spec}'>${pictures.get(spec) ?? ""}`);

/** A picture of every chart, drawing only those that lack one. */
export async function drawPictures(html: string): Promise<Pictures> {
  const pictures = picturesIn(html);
  for (const [spec, image] of pictures) {
    if (image) continue;
    const { picture } = await import("../snapshot/charts");
    const url = await picture(JSON.parse(spec), JSON.parse(html.match(PALETTE)?.[1] ?? ""));
    pictures.set(spec, `<img alt="Chart" src="${url}">`);
  }
  return pictures;
}
