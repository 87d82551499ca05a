/** Draws what `widgets/viewer/blocks.py` declares. Nothing here knows which page it is on. */
import { useMemo, useRef } from "preact/hooks";
import { Button } from "../controls/inputs";
import { Notice, Section } from "../controls/layout";
import { Chart, type Spec } from "../runtime/Chart";
import { useSetTraits } from "../runtime/model";
import { useWidth } from "../runtime/size";
import { fitted, type Saved, widest } from "../snapshot/fitting";
import { Control } from "./Control";
import { Intervals } from "./Intervals";
import { Matrix } from "./Matrix";
import { Standings } from "./Standings";
import { type Block, type Blocks, useSteady } from "./state";
import { Values } from "./Values";

function Table({ block }: { block: Blocks["table"] }) {
  const tones = new Map(block.tags);
  const css = (column: number) => (column < block.names ? "pw-left" : undefined);
  const cell = (text: string, column: number) =>
    column >= block.names && tones.has(text) ? (
      <span class="pw-tag" data-tone={tones.get(text)}>
        {text}
      </span>
    ) : (
      text
    );
  return (
    <div class="pw-scroll">
      <table class="pw-table">
        <thead>
          <tr>
            {block.headings.map(([heading, hint], column) => (
              <th key={column} title={hint} class={css(column)}>
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {block.cells.map((cells, row) => (
            <tr key={row}>
              {cells.map((text, column) => (
                <td key={column} class={css(column)}>
                  {cell(text, column)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

/** New rows alone update the chart in place. */
function Plot({ spec }: { spec: Saved }) {
  const frame = useRef<HTMLDivElement>(null);
  const room = useWidth(frame);
  const rows = spec.data?.values;
  const data = useMemo(() => rows && { rows }, [rows]);
  const steady = useSteady({ ...spec, height: 1, ...(rows && { data: { name: "rows" } }) } as Spec);
  return (
    <div ref={frame} style={{ maxWidth: `${widest(spec)}px` }}>
      <Chart spec={steady} data={data} height={spec.height} {...fitted(spec, room)} />
    </div>
  );
}

function Link({ block: { label, values } }: { block: Blocks["link"] }) {
  const setTraits = useSetTraits();
  return (
    <span class="pw-small">
      <Button look="link" label={label} onClick={() => setTraits(values)} />
    </span>
  );
}

function One({ block }: { block: Block }) {
  switch (block.type) {
    case "paragraph":
      return (
        <p class="pw-explained">
          {block.lead && <b>{block.lead}</b>} {block.text}
        </p>
      );
    case "caption":
      return <p class="pw-small">{block.text}</p>;
    case "notice":
      return <Notice tone={block.tone}>{block.text}</Notice>;
    case "table":
      return <Table block={block} />;
    case "chart":
      return <Plot spec={block.spec as Saved} />;
    case "intervals":
      return <Intervals block={block} />;
    case "standings":
      return <Standings block={block} />;
    case "matrix":
      return <Matrix block={block} />;
    case "values":
      return <Values block={block} />;
    case "link":
      return <Link block={block} />;
    case "section":
      return (
        <Section title={block.title}>
          <Run blocks={block.blocks} />
        </Section>
      );
    case "columns":
      return (
        <div class="pw-panes pw-halves">
          {block.blocks.map((part, at) => (
            <Stack key={at} blocks={[part]} />
          ))}
        </div>
      );
    default:
      return <Control block={block} />;
  }
}

/** Blocks one after another. Each keeps its state while others of other kinds come and go. */
export function Run({ blocks }: { blocks: Block[] }) {
  const seen = new Map<string, number>();
  return blocks.map((block) => {
    const kind = "setting" in block ? block.setting : block.type;
    seen.set(kind, (seen.get(kind) ?? 0) + 1);
    return <One key={`${kind} ${seen.get(kind)}`} block={block} />;
  });
}

const isPadded = (block: Block) => block.type === "section" || block.type === "columns";

/** Sections and columns reach the edges. The blocks between them share one padded section. */
export function Stack({ blocks }: { blocks: Block[] }) {
  const runs: Block[][] = [];
  for (const block of blocks) {
    const last = runs.at(-1);
    if (last && !isPadded(last[0]) && !isPadded(block)) last.push(block);
    else if (block.type !== "columns" || block.blocks.length) runs.push([block]);
  }
  return (
    <div class="pw-stack">
      {runs.map((run, at) => (
        <div key={at} class={isPadded(run[0]) ? undefined : "pw-section"}>
          <Run blocks={run} />
        </div>
      ))}
    </div>
  );
}
