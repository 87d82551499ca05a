import type { AnyModel } from "@anywidget/types";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { htmlOf, modelIdOf } from "./bundle";
import { drawCharts } from "./charts";

const CHECK_EVERY_MS = 200;

/** What ipywidgets' own model knows, which anywidget's stand-in for it does not pass on. */
interface Connected {
  comm_live?: boolean;
  comm?: { jsServicesComm?: { isDisposed?: boolean } };
}

/** ipywidgets notices a restart, and a model read from a file. Only the comm notices a shutdown. */
const isCutOff = ({ comm_live, comm }: Connected) =>
  comm_live === false || comm?.jsServicesComm?.isDisposed === true;

/** False in a host that does not tell. */
export function useKernelIsGone(model: AnyModel): boolean {
  const [gone, setGone] = useState(false);
  useEffect(() => {
    let found: Connected = {};
    const check = () => setGone(isCutOff(found));
    const lookUp = async () => {
      const id = modelIdOf(model.get("_saved"));
      if (id) found = (await model.widget_manager.get_model(id)) as Connected;
      check();
    };
    lookUp().catch(() => {});
    // No event announces that a comm has been disposed of.
    const timer = setInterval(check, CHECK_EVERY_MS);
    return () => clearInterval(timer);
  }, [model]);
  return gone;
}

/** The widget's last snapshot, in place of controls that nothing would answer. */
export function Still({ model }: { model: AnyModel }) {
  const holder = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (!holder.current) return;
    holder.current.innerHTML = htmlOf(model.get("_saved"));
    return drawCharts(holder.current);
  }, [model]);
  return <div class="pw-gone" ref={holder} />;
}
