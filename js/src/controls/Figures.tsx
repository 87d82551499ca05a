/** A few large numbers, each over its caption. */
export function Figures({ figures }: { figures: (readonly [label: string, value: string])[] }) {
  return (
    <div class="pw-figures">
      {figures.map(([label, value]) => (
        <div key={label}>
          <strong>{value}</strong> <span>{label}</span>
        </div>
      ))}
    </div>
  );
}
