/** The whole of each widget's own module. anywidget sends it with every instance, so it only
 * fetches the runtime (Vega, the controls and the views), which is sent once per kernel. */
import type { InitializeProps, RenderProps } from "@anywidget/types";
import { call } from "./runtime/call";
import type * as Runtime from "./runtime/index";
import { announceSnapshot } from "./snapshot/bundle";

type Runtimes = Record<string, Promise<typeof Runtime> | undefined>;

async function fetchSource({ model, host }: RenderProps): Promise<string> {
  try {
    return (await host.getModel(model.get("_runtime"))).get("source");
  } catch {
    // Some hosts cannot look up another widget's model.
    return call<string>(model, "runtime_source");
  }
}

async function importRuntime(props: RenderProps): Promise<typeof Runtime> {
  const blob = new Blob([await fetchSource(props)], { type: "text/javascript" });
  const url = URL.createObjectURL(blob);
  return import(url).finally(() => URL.revokeObjectURL(url));
}

/** Snapshots are announced whether or not a view is open, so that a hidden output keeps up too. */
function initialize({ model }: InitializeProps): void {
  model.on("change:_saved", () => announceSnapshot(model));
  announceSnapshot(model);
}

async function render(props: RenderProps): Promise<() => void> {
  const page = globalThis as { prefWidgetsRuntimes?: Runtimes };
  page.prefWidgetsRuntimes ??= {};
  const loaded = page.prefWidgetsRuntimes;
  const digest: string = props.model.get("_runtime_digest");
  // Remembered only once it has arrived, so that one dead kernel cannot stall other notebooks.
  const runtime = await (loaded[digest] ?? importRuntime(props));
  loaded[digest] = Promise.resolve(runtime);
  announceSnapshot(props.model);
  return runtime.mount(props.model, props.el);
}

export default { initialize, render };
