/** Hosts the view of a widget that lives in a kernel. */
import { type IRenderMime, type IRenderMimeRegistry, MimeModel } from "@jupyterlab/rendermime";
import { WIDGET_MIME } from "../snapshot/bundle";

const LONGEST_POLL_MS = 1000;

let placeholder: () => IRenderMime.IRendererFactory | undefined = () => undefined;

/** The application's own registry holds a widget factory that belongs to no kernel. */
export function setApplicationRegistry(registry: IRenderMimeRegistry): void {
  placeholder = () => registry.getFactory(WIDGET_MIME);
}

/** Resolves, unless `abandoned`, once the registry's notebook has its widget manager.
 * The manager comes some time after the kernel, and nothing announces it. */
export async function createLiveView(
  registry: IRenderMimeRegistry,
  modelId: string,
  abandoned: () => boolean,
): Promise<IRenderMime.IRenderer | null> {
  const hasManager = () => ![undefined, placeholder()].includes(registry.getFactory(WIDGET_MIME));
  for (let wait = 20; !hasManager() && !abandoned(); wait = Math.min(2 * wait, LONGEST_POLL_MS)) {
    await new Promise((resolve) => setTimeout(resolve, wait));
  }
  if (abandoned()) return null;
  const renderer = registry.createRenderer(WIDGET_MIME);
  const data = { [WIDGET_MIME]: { model_id: modelId, version_major: 2, version_minor: 0 } };
  void renderer.renderModel(new MimeModel({ data, trusted: true }));
  return renderer;
}
