const PATHS = {
  alert: "M8 2.2 14.2 13H1.8zM8 6.5v3M8 11.2v.1",
  arrow: "M2.5 8h11M9.5 4l4 4-4 4",
  check: "M3 8.5 6.5 12 13 4.5",
  close: "M4 4l8 8M12 4l-8 8",
  code: "M5.5 4.5 2 8l3.5 3.5M10.5 4.5 14 8l-3.5 3.5",
  columns: "M2.5 3h11v10h-11zM6.2 3v10M9.8 3v10",
  download: "M8 2.5v8M4.5 7 8 10.5 11.5 7M3 13.5h10",
  image: "M2.5 3h11v10h-11zM2.5 11l3.5-3.5 3 3 1.5-1.5 3 3M10.5 5.8v.1",
  info: "M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2zM8 7.5V11M8 5.2v.1",
  pin: "M6 2.5h4M6.7 2.5v4L4.5 9.5h7L9.3 6.5v-4M8 9.5V14",
  report: "M4 2h5.5l3 3v9H4zM9.5 2v3h3M6.3 8.3h3.9M6.3 11h3.9",
  search: "M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9zM10.4 10.4 14 14",
  sliders: "M2 5h12M2 11h12M6 3v4M10.5 9v4",
  swap: "M3 5.5h10l-2.5-2.5M13 10.5H3l2.5 2.5",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="pw-icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
