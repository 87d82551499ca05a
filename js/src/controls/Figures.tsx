/** A few large numbers, each over its caption. */
export function Figures({ figures }: { figures: (readonly [label: string, value: string])[] }) {
  return (
    <dl class="pw-figures">
      {figures.map(([label, value]) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}
