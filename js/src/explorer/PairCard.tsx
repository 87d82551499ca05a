import { useEffect, useRef } from "preact/hooks";
import { Icon } from "../controls/icons";
import { Button } from "../controls/inputs";
import { Section } from "../controls/layout";
import { Chart } from "../runtime/Chart";
import { useTrait } from "../runtime/model";
import { CHANCE, type Direction, type Finding, type Pair, type PairDetail, pairKey } from "./state";

const GLIMPSE = 160;

export function PairName({ pair }: { pair: Pair }) {
  return (
    <span class="pw-pair-name" title={pair.join(" → ")}>
      <span>{pair[0]}</span>
      <Icon name="arrow" />
      <span>{pair[1]}</span>
    </span>
  );
}

function Score(props: { pair: Pair; direction: Direction; open: boolean; onClick: () => void }) {
  const { text, note } = props.direction;
  return (
    <button
      type="button"
      class="pw-score"
      aria-pressed={props.open}
      title={note}
      onClick={props.onClick}
    >
      <PairName pair={props.pair} />
      <strong>{text}</strong>
    </button>
  );
}

export function PairCard({ selected }: { selected: Pair }) {
  const [, select] = useTrait<Pair | null>("selected");
  const [detail] = useTrait<PairDetail | null>("_pair");
  const [findings] = useTrait<Finding[] | null>("_findings");
  const card = useRef<HTMLDivElement>(null);
  // In a narrow or tall widget, the pair that the user has just clicked can open out of sight.
  useEffect(() => {
    const node = card.current;
    if (!detail || !node?.closest(".pw-root:hover")) return;
    const { top, bottom } = node.getBoundingClientRect();
    if (top > innerHeight - GLIMPSE || bottom < GLIMPSE) {
      node.scrollIntoView({ block: "nearest", behavior: "smooth" });
    }
  }, [detail]);
  const close = <Button look="icon" icon="close" label="Close pair" onClick={() => select(null)} />;
  if (!detail) {
    return (
      <Section title="Pair" aside={close}>
        <p class="pw-muted">Waiting for the kernel…</p>
      </Section>
    );
  }
  const { pair } = detail;
  const isChance = findings
    ?.find(({ kind }) => kind === "chance")
    ?.pairs.some(([x, y]) => x === pair[0] && y === pair[1]);
  const reverse: Pair = [pair[1], pair[0]];
  return (
    <div class="pw-pair" ref={card} aria-busy={pairKey(...pair) !== pairKey(...selected)}>
      <Section title="Pair" testId="pair" aside={close}>
        {detail.figures.length > 0 && (
          <dl class="pw-clicked" data-testid="clicked">
            {detail.figures.map(({ label, text, note }) => (
              <div key={label} title={note}>
                <dt>{label}</dt>
                <dd>{text}</dd>
              </div>
            ))}
          </dl>
        )}
        <div class="pw-scores">
          <span class="pw-caption">
            {isChance ? `${detail.label}, which ${CHANCE}` : detail.label}
          </span>
          <Score pair={pair} direction={detail.forward} open onClick={() => select(pair)} />
          <Score
            pair={reverse}
            direction={detail.backward}
            open={false}
            onClick={() => select(reverse)}
          />
        </div>
        {detail.spec && <Chart spec={detail.spec} />}
        <p>{detail.sentence}</p>
        <p class="pw-muted">{detail.facts}</p>
      </Section>
    </div>
  );
}
