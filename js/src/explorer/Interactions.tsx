import { Button } from "../controls/inputs";
import { Section } from "../controls/layout";
import { Chart } from "../runtime/Chart";
import { useTrait } from "../runtime/model";
import { Pending } from "./Pending";
import { type Lists, type Pair, pairKey, type TwoWay } from "./state";

/** The pairs that predict more together than apart, and the plot of the open one. */
export function Interactions() {
  const [lists] = useTrait<Lists | null>("_lists");
  const [twoWay] = useTrait<TwoWay | null>("_two_way");
  const [open, setOpen] = useTrait<Pair | null>("interaction");
  if (lists && !lists.kept) return null;
  const pairs = lists?.interactions ?? [];
  const openKey = open && pairKey(...open);
  const isListed = pairs.some(({ pair }) => pairKey(...pair) === openKey);
  const plot = twoWay && pairKey(...twoWay.pair) === openKey && (
    <div class="pw-two-way" data-testid="two-way">
      <Chart spec={twoWay.spec} />
    </div>
  );
  const aside =
    open && !isListed ? (
      <Button look="icon" icon="close" label="Close plot" onClick={() => setOpen(null)} />
    ) : (
      <span class="pw-muted">{pairs.length > 0 && "Gain over separate effects"}</span>
    );
  return (
    <Section title="Interactions" testId="interactions" aside={aside}>
      {!isListed && plot}
      {!lists && <Pending doing="Trying every pair" />}
      {lists && !pairs.length && (
        <p class="pw-muted">No pair predicts more than its separate effects do.</p>
      )}
      <ul class="pw-pair-list pw-interactions">
        {pairs.map(({ pair, gain, texts }) => {
          const isOpen = pairKey(...pair) === openKey;
          return (
            <li key={pairKey(...pair)}>
              <button
                type="button"
                aria-pressed={isOpen}
                title={`Together they score ${texts[1]}`}
                onClick={() => setOpen(isOpen ? null : pair)}
              >
                <span>
                  {pair[0]} <span class="pw-muted">with</span> {pair[1]}
                </span>
                <i style={{ "--share": `${(100 * gain) / pairs[0].gain}%` }} />
                <b>+{texts[0]}</b>
              </button>
              {isOpen && plot}
            </li>
          );
        })}
      </ul>
    </Section>
  );
}
